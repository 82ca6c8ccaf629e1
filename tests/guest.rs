//! The library inside another program: it leaves the host's threads, allocator and floating-point
//! mode alone, and works however the host has set them.
#![cfg(all(target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use grab7::num_bigint::BigUint;
use grab7::parse::Input;
use grab7::{Budget, ErrorKind, Matrix, Recurrence};

/// The products for this Fibonacci number are large enough to share among threads.
const INDEX: u32 = 400_000;

/// Runs the current test again, alone in a new process, where it calls `test`.
fn in_own_process(test: impl FnOnce()) {
    const MARK: &str = "GRAB7_TEST_IS_ALONE";
    if env::var_os(MARK).is_some() {
        // SAFETY: this only sets a timer, whose signal ends a process that hangs.
        unsafe { libc::alarm(600) };
        return test();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]);
    let output = command.env(MARK, "1").output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(stdout.contains("ok. 1 passed"), "{output:?}");
}

fn fibonacci() -> Recurrence {
    Recurrence::new([1, 1], [0, 1]).unwrap()
}

fn digits_on(threads: usize) -> String {
    let budget = Budget::new().with_threads(threads);
    budget.run(|| fibonacci().term(INDEX).unwrap().to_string())
}

/// What [`digits_on`] must give, by doubling in num-bigint.
fn expected_digits() -> String {
    let (mut a, mut b) = (BigUint::ZERO, BigUint::from(1u8));
    for bit in (0..=INDEX.ilog2()).rev() {
        (a, b) = (&a * (2u8 * &b - &a), &a * &a + &b * &b);
        if INDEX >> bit & 1 == 1 {
            (a, b) = (b.clone(), a + b);
        }
    }
    a.to_string()
}

fn threads_in_process() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

fn set_ulimit(resource: libc::__rlimit_resource_t, bytes: libc::rlim_t) {
    let limit = libc::rlimit {
        rlim_cur: bytes,
        rlim_max: bytes,
    };
    // SAFETY: `limit` is valid to read.
    assert_eq!(unsafe { libc::setrlimit(resource, &limit) }, 0);
}

#[test]
fn in_a_rayon_pool_no_job_runs_inside_another() {
    in_own_process(|| {
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(1);
        let (pool, lock) = (pool.build().unwrap(), Mutex::new(()));
        let (expected, threads) = (expected_digits(), threads_in_process());
        pool.scope(|scope| {
            for _ in 0..20 {
                scope.spawn(|_| {
                    let _held = lock.try_lock().expect("another job is on this stack");
                    assert!(digits_on(2) == expected);
                });
            }
        });
        assert_eq!(threads_in_process(), threads);
    });
}

#[test]
fn callers_on_several_threads_keep_their_own_budgets() {
    let expected = expected_digits();
    thread::scope(|scope| {
        for threads in 1..=4 {
            let expected = &expected;
            scope.spawn(move || assert!(digits_on(threads) == *expected));
            scope.spawn(|| {
                let small = Budget::new().with_max_memory(1000);
                let refused = small.run(|| fibonacci().term(INDEX)).unwrap_err();
                assert_eq!(refused.kind(), ErrorKind::MemoryLimit);
            });
        }
    });
}

#[test]
fn a_forked_child_starts_its_own_helpers() {
    in_own_process(|| {
        let (before, expected) = (threads_in_process(), digits_on(2));
        assert_eq!(threads_in_process(), before + 1);
        let mut status = -1;
        // SAFETY: the child calls only this library, on glibc's allocator, which supports `fork`.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(300);
                let works = || digits_on(2) == expected && threads_in_process() == 2;
                libc::_exit((!std::panic::catch_unwind(works).unwrap_or(false)).into());
            }
            assert_eq!(libc::waitpid(child, &mut status, 0), child);
        }
        assert_eq!(status, 0);
    });
}

/// One answer from each engine.
fn answers() -> Vec<String> {
    let far = 10u64.pow(18);
    let long = Recurrence::new(1..=300, 1..=300).unwrap();
    let rows = (0..20).map(|i| (0..20).map(move |j| (i * i + 7) * (j + i + 1) % 11));
    let (matrix, modulus) = (Matrix::new(rows).unwrap(), 1_000_000_007);
    let period = fibonacci().modulo(modulus).unwrap().period().unwrap();
    let equations = "a(n) = a(n-1) + a(n-2) + a(n-3) + n; a(0) = 0; a(1) = 0; a(2) = 1";
    let parsed = Input::from(equations).equations(None).unwrap();
    vec![
        digits_on(2),
        fibonacci().term_bigint(INDEX).unwrap().to_string(),
        long.term_mod(far, modulus).unwrap().to_string(),
        long.term_mod(far, 998_244_353).unwrap().to_string(),
        format!("{:?}", matrix.power(50).unwrap()),
        format!("{:?}", matrix.power_mod(far, modulus).unwrap()),
        period.length().to_string(),
        parsed.digits_of_term(far).unwrap().first(40).unwrap(),
        parsed.formula().unwrap().growth().unwrap().to_string(),
    ]
}

#[test]
fn a_small_stack_is_enough() {
    in_own_process(|| {
        // An eighth of Rust's default. It must do for an unoptimised build too.
        let small = thread::Builder::new().stack_size(256 << 10);
        assert!(small.spawn(answers).unwrap().join().unwrap() == answers());
    });
}

#[test]
fn a_small_stack_is_enough_for_any_depth_of_nesting() {
    let read = || {
        // Only the deep ones get a thread of their own.
        for depth in (1..=14).chain([199]) {
            let nested = |open: &str, core, close: &str| {
                format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
            };
            for number in [nested("(1+0*-", "1", ")"), nested("1**", "1", "")] {
                let input = || Input::from(&*number);
                assert_eq!(input().number().unwrap(), 1.into());
                assert_eq!(input().list().unwrap(), [1.into()]);
                let half = Input::from(&*format!("{number}/2")).rational();
                assert_eq!(half.unwrap().to_string(), "1/2");
            }
            for [open, close] in [
                ["(0+1*", ")"],
                ["sum(0+1*", ",k=1..1)"],
                ["Sum_{k=1..1} ", ""],
            ] {
                let equation = format!("a(n) = {}", nested(open, "n", close));
                let naturals = Input::from(&*equation).equations(None).unwrap();
                assert_eq!(naturals.term(5).unwrap(), 5);
                let series = Input::from(&*nested(open, "x", close)).generating_function(None);
                assert_eq!(series.unwrap().term(1).unwrap(), 1);
            }
        }
    };
    in_own_process(|| {
        let kibibytes = if cfg!(debug_assertions) { 512 } else { 128 };
        let small = thread::Builder::new().stack_size(kibibytes << 10);
        small.spawn(read).unwrap().join().unwrap();
    });
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn the_hosts_rounding_mode_changes_no_digit_and_is_kept() {
    use std::hint::black_box;

    unsafe extern "C" {
        fn fesetround(mode: c_int) -> c_int;
    }
    let shift = if cfg!(target_arch = "x86_64") { 10 } else { 22 };
    // Each of the four modes rounds these sums in its own way.
    let sums = || [(1.0, 1e-20), (1.0, -1e-20), (-1.0, 1e-20)].map(|(a, b)| black_box(a) + b);
    in_own_process(|| {
        // The helper starts under the first of these modes, and inherits it.
        let [down, up, to_zero, nearest] = [1, 2, 3, 0].map(|mode| {
            // SAFETY: Rust assumes the default mode. This is what a host in C may do regardless.
            assert_eq!(unsafe { fesetround(mode << shift) }, 0);
            let before: [f64; 3] = black_box(sums());
            assert_eq!(before == [1.0, 1.0, -1.0], mode == 0);
            let answers = answers();
            assert_eq!(black_box(sums()), before);
            answers
        });
        assert!(nearest[0] == expected_digits());
        assert!(down == nearest && up == nearest && to_zero == nearest);
    });
}

static MALLOPT_CALLS: AtomicUsize = AtomicUsize::new(0);

/// Takes the place of glibc's function in this program.
#[unsafe(no_mangle)]
extern "C" fn mallopt(_parameter: c_int, _value: c_int) -> c_int {
    MALLOPT_CALLS.fetch_add(1, Ordering::Relaxed);
    1
}

#[test]
fn malloc_is_not_retuned_near_a_limit() {
    in_own_process(|| {
        set_ulimit(libc::RLIMIT_AS, 4 << 30);
        // The least limit that admits the work is the nearest. Admitted work is cancelled at once.
        let budget = Budget::new().with_progress(|_| std::ops::ControlFlow::Break(()));
        let admitted = (1..200).any(|mebibytes| {
            let budget = budget.clone().with_max_memory(mebibytes << 20);
            budget.run(|| grab7::count(50_000_000)).unwrap_err().kind() == ErrorKind::Cancelled
        });
        assert!(admitted && digits_on(2) == expected_digits());
        assert_eq!(MALLOPT_CALLS.load(Ordering::Relaxed), 0);
    });
}

#[test]
fn ulimit_d_caps_the_threads() {
    in_own_process(|| {
        set_ulimit(libc::RLIMIT_DATA, 96 << 20);
        let before = threads_in_process();
        assert!(digits_on(200) == expected_digits());
        // Three helpers fit. The one helper of a smaller pool before them may still be ending.
        assert!((1..=4).contains(&(threads_in_process() - before)));
    });
}
