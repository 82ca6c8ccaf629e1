/* B's count in Grab 7 with GMP: count M prints it, and count M quiet only computes it. */
#include <stdio.h>
#include <stdlib.h>

#include <gmp.h>

int main(int argc, char **argv) {
    if (argc < 2) {
        return EXIT_FAILURE;
    }
    const unsigned long distance = strtoul(argv[1], NULL, 10) - 7;
    mpz_t wins;
    mpz_init(wins);

    /* B wins half of all games: rounded up at distances of 1 modulo 3, else down. */
    mpz_fib_ui(wins, distance + 1);
    (distance % 3 == 1 ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(wins, wins, 1);

    if (argc == 2) {
        mpz_out_str(stdout, 10, wins);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
