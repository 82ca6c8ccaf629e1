use grab7::parse::Input;

use super::assert_bad;

#[test]
fn a_matrix_has_many_spellings() {
    for text in [
        "1,-2;3,4",
        "1 -2; 3 4;",
        "'1,-2;3,4'",
        "1 -2\n3 4\n",
        "1;-2\r\n3;4",
        "1\t-2\t\n3\t4\t\n\t\t",
        "1,-2;\n3,4",
        "1,-2,\n\n3,4,\n,,\n",
        "\"1\",\"-2\",\"\"\n\"3\",\"4\",\"\"",
        "1.0,-2.0\n3.0,4.0",
        "[[1,-2],[3,4]]",
        "{{1, −2},\n {3, 4}}",
        "((1,-2),(3,4))",
        "[[ 1 -2]\n [ 3  4]]",
        "[[ 1.\n -2.]\n [ 3.\n 4.]]",
        "array([[ 1, -2],\n       [ 3,  4]], dtype=int32)",
        "Matrix([[1, -2], [3, 4]])",
        "[1, -2; 3, 4]",
        "%1 = \n[1 -2]\n\n[3  4]\n",
        "A = [1 -2\n3 4];",
        "Out[1]= {{1,-2},{3,4}}",
        "# saved\n1.000e+00 -2.000e+00\n3.000e+00 4.000e+00",
        "Transition matrix\n1 -2\n3 4",
        "Table 1 (draft),,\n,,\n1,-2\n3,4",
        "sep=;\n1;-2\n3;4",
        "A,B\n1,-2\n3,4",
        ",A,B\nA,1,-2\nB,3,4",
        ",0,1\n0,1,-2\n1,3,4",
        "\t0\t1\n0\t1\t-2\n1\t3\t4",
        "\"\",\"V1\",\"V2\"\n\"1\",1,-2\n\"2\",3,4",
        ";7;8\n5;1;-2\n6;3;4",
        "   0  1\n0  1 -2\n1  3  4",
        "   A  B\n0  1 -2\n1  3  4",
        "from,A,B\nNew York,1,-2\n\"Rome, IT\",3,4",
        "A 1 -2\nB 3 4",
        "转移矩阵\n，甲，乙\n甲，1，-2\n乙，3，4",
        " 1 -2\n3 4",
        "     [,1] [,2]\n[1,]    1   -2\n[2,]    3    4",
        "  [,1] [,2]\na    1   -2\nb    3    4",
        "     7  8\n[1,] 1 -2\n[2,] 3  4",
        "     [,1]\n[1,]    1\n[2,]    3\n     [,2]\n[1,]   -2\n[2,]    4",
        "\"V1\" \"V2\"\n\"1\" 1 -2\n\"2\" 3 4",
        "\"V1\"\t\"V2\"\n\"1\"\t1\t-2\n\"2\"\t3\t4",
        "\"7\" \"8\"\n\"7\" 1 -2\n\"8\" 3 4",
        "\"a, 1\" \"b \\\"c\\\"\"\n\"a, 1\" 1 -2\n\"b \\\"c\\\"\" 3 4",
        "\"1\" 1 -2\n\"2\" 3 4",
        "V1 V2\n1 1 -2\n2 3 4",
        ",C#,\"a \"\"b\"\", 2\"\nC#,1,-2\n\"a \"\"b\"\", 2\",3,4",
        "# saved\n,#1,R&D #2\n#1,1,-2\nR&D #2,3,4",
        ",a|b,5\" disk\na|b,1,-2\n5\" disk,3,4",
        "1,-2# first\n3,4 #second",
        "[[np.int64(1), np.int64(-2)], [np.int64(3), np.int64(4)]]",
        "2×2 Matrix{Int64}:\n 1  -2\n 3   4",
        "BigInt[1 -2; 3 4]",
        "[[1 -2] [3 4]]",
        "[[1,-2]\n [3,4]]",
        "matrix(ZZ, [[1, -2], [3, 4]])",
        "matrix(QQ, 2, 2, [1, -2, 3, 4])",
        "M := Matrix(2, 2, [[1, -2], [3, 4]]):",
        "M: matrix([1, -2], [3, 4])$",
        "M <- matrix(c(1, 3, -2, 4), nrow = 2)",
        "matrix(c(1, -2,\n3, 4), 2, byrow = TRUE)",
        "rbind(c(1, -2), c(3, 4))",
        "cbind(c(1, 3), c(-2, 4))",
        "sympy.Matrix([[1, -2], [3, 4]])",
        "⎡1  -2⎤\n⎢     ⎥\n⎣3  4 ⎦",
        "{{1,-2},{3,4}} // MatrixForm",
        "%%MatrixMarket matrix array integer general\n% saved\n2 2\n1\n3\n-2\n4",
        "| a | b |\n|---|---|\n| 1 | -2 |\n| 3 | 4 |",
        "|   | A | C# |\n|:--|--:|--:|\n| **A** | 1 | -2 |\n| C# | 3 | 4 |",
        "|    |   0 |   1 |\n|---:|----:|----:|\n|  0 |   1 |  -2 |\n|  1 |   3 |   4 |",
        "0 | 1\n- | -\n1 | -2\n3 | 4",
        "| a | b |\n|---|---|\n| $1$ | `-2` |\n| **3** | 4 |",
        r"\mathbf{A} = \begin{pmatrix} \mathbf{1} & -2 \\ 3 & 4 \end{pmatrix}.",
        "B A\n,A,B\nA,1,-2\nB,3,4",
        "|1|-2|\n|-|-|\n|3|4|",
        r"\begin{pmatrix} 1 & -2 \\ 3 & 4 \end{pmatrix}",
        "$$\nA = \\begin{bmatrix}\n1 & -2 \\\\\n3 & 4 \\\\\n\\end{bmatrix}\n$$",
        r"\[ \left(\begin{array}{r|r} 1 & -2 \\ \hline 3 & 4 \end{array}\right) \]",
        r"\left[\begin{matrix}1&-2\\3&4\end{matrix}\right]",
        r#"{"rows":[["1","-2"],["3","4"]]}"#,
        "{\n  \"rows\": [\n    [\n      \"1\",\n      \"-2\"\n    ],\n    [3, 4]\n  ]\n}",
    ] {
        let matrix = Input::from(text)
            .matrix()
            .unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(matrix.to_string(), "1 -2\n3 4", "{text:?}");
    }
    for text in ["5", "[5]", "[[5]]", "{{5}}", "Mat(5)", ",0\n0,5", "2+3"] {
        assert_eq!(
            Input::from(text).matrix().unwrap().to_string(),
            "5",
            "{text:?}"
        );
    }
    let symmetric = Input::from("[[1,1] [1,0]]").matrix().unwrap();
    assert_eq!(symmetric.to_string(), "1 1\n1 0");
    let grouped = Input::from("\"1,200\";2\n3;4").matrix().unwrap();
    assert_eq!(grouped.to_string(), "1200 2\n3 4");
}

#[test]
fn a_bad_matrix_is_refused_with_its_place() {
    for (text, cause) in [
        ("", "empty"),
        ("[[]]", "empty"),
        ("matrix", "`matrix`"),
        ("1,,2\n3,4,5\n6,7,8", "row 1, column 2"),
        (",-2,1\n3,4,0\n7,0,1", "row 1, column 1"),
        (",2\n3,4", "row 1, column 1"),
        (",1\n1,0", "row 1, column 1"),
        (",1,1\n1,0,1\n1,1,0", "row 1, column 1"),
        ("a,b,c\n,1,2\n1,0,3\n2,3,0", "row 1, column 1"),
        ("1,2\n,4", "row 2, column 1"),
        ("1\t2\t3\n4\t\t6\n7\t8\t9", "row 2, column 2"),
        ("[[1,2],[,4]]", "row 2, column 1"),
        ("1,0\n0.5,0.5", "row 2, column 1"),
        ("1,NaN\n3,4", "row 1, column 2"),
        ("x,1,2\n3,4,5\n6,7,8", "row 1, column 1"),
        ("1,2;3", "row 2 has 1 entry"),
        ("1,2,3\n4,5,6", "row 1 has 3 entries"),
        ("[1,1,1,0]", "square"),
        ("[[1,2],[3,4],[]]", "square"),
        (",A,B\n0,1,2\n1,3,4\n2,5,6", "square"),
        (" 1 2\n3 4 5\n6 7 8", "square"),
        (",B,A\nA,1,2\nB,3,4", "another order"),
        ("[[1,2],3,4]", "outside"),
        ("[[1,2],[3,4]", "`]`"),
        ("1,(2)\n3,4", "-2"),
        ("1,000\n2,000", "thousands"),
        ("1.000;2\n3;4", "thousands"),
        ("[[1 ... 2]\n ...\n [3 ... 4]]", "outside"),
        ("1..2,3;4,5", "range"),
        (
            "Saved\n%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 5\n2 3 7",
            "Matrix Market",
        ),
        ("[[1,2] [3,4]]", "Julia"),
        ("matrix(GF(2), 2, [1,2,3,4])", "not understood"),
        ("cbind([1,2],[3,4])", "not understood"),
        ("matrix(c(1,2,3,4))", "number of rows"),
        ("matrix(c(1,2), 2, 2)", "2 entries"),
        ("matrix(1, 4, [1,2,3,4])", "square"),
        ("Matrix(3, 3, [[1,2],[3,4]])", "3 rows"),
        ("from,B,A\nA,1,2\nB,3,4", "another order"),
        ("\"B\" \"A\"\n\"A\" 1 2\n\"B\" 3 4", "another order"),
        ("Two words\n5 1 2\n6 3 4", "square"),
        (
            "     [,1] [,2]\n[1,]    1    2\n     [,3] [,4]\n[1,]    3    4",
            "square",
        ),
        (
            "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | x |",
            "row 2, column 2",
        ),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^T", "outside"),
        (r"2\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "row 1"),
    ] {
        assert_bad(text, Input::from(text).matrix(), cause);
    }
}

#[test]
fn a_skipped_title_is_noted_by_its_line() {
    let mut input = Input::from("# saved\nMoves\n1,1\n1,0");
    input.matrix().unwrap();
    assert_eq!(
        input.take_notes(),
        ["line 2 is skipped as a title or header: `Moves`"]
    );
}

#[test]
fn a_cell_of_two_numbers_does_not_fill_an_empty_one() {
    for text in [
        r"\begin{pmatrix}1 2 & \\3 & 4\end{pmatrix}",
        "| 1 2 | |\n| 3 | 4 |",
    ] {
        let refusal = grab7::parse::Input::from(text).matrix().unwrap_err();
        assert_eq!(refusal.kind(), grab7::ErrorKind::BadInput);
    }
}
