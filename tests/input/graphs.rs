use grab7::parse::{Input, NoEdge};
use grab7::{Graph, Reason};

use super::{assert_bad, joined};

/// The sum of the weights from each vertex to each, where it is not 0, as in `a>b:2`.
fn edges(graph: &Graph) -> String {
    let mut labels = graph.vertices();
    labels.sort();
    let pairs = labels
        .iter()
        .flat_map(|from| labels.iter().map(move |to| (from, to)));
    joined(pairs.filter_map(|(from, to)| {
        let walks = graph.walks(Some(from), Some(to)).unwrap();
        let weight = walks
            .rational_counts()
            .unwrap()
            .term(1)
            .unwrap()
            .to_string();
        (weight != "0").then(|| format!("{from}>{to}:{weight}"))
    }))
}

#[track_caller]
fn read(text: &str, header: Option<bool>) -> (Graph, String) {
    let mut input = Input::from_reader(text.as_bytes());
    let graph = input
        .graph(header)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
    (graph, input.take_notes().join("\n"))
}

#[test]
fn an_edge_list_has_many_spellings() {
    for text in [
        "1 2 3\n2 3 1/2",
        "1 2 3; 2 3 0.5;",
        "'1,2,3;2,3,.5'",
        "\u{feff}1,2,3,\r\n\r\n2, 3, 0.5\r\n,,\r\n",
        "sep=;\n1;2;3,000\n2;3;0,5",
        "\t1\t\t2\t3\n2 3,0.5",
        "# roads\n% more\n1 2 3# main\n2 3 0.5 #side",
        "1 2\n1 2 2\n2 3 50%",
        "１　２　３\n２，３，０．５",
        "1.0 2.0 3.0\n2.000000000000000000e+00 3.000000000000000000e+00 5.000000000000000000e-01",
        "1 2 {'weight': 3}\n2 3 {'name': 'a, b', 'weight': Fraction(1, 2)}",
        "1,2,{}\n1,2,{\"weight\": 2}\n2,3,{'weight': np.float64(0.5)}",
        "Source,Target,Weight\n\"1\",\"2\",\"3\"\n2,3,0.5",
        "weight TO from\n3 2 1\n0.5 3 2",
        ",source,target,kind,weight\n0,1,2,road,3\n1,2,3,path,0.5",
        "von;nach;Anzahl\n1;2;3\n2;3;0,5",
        "3 2\n1 2 3\n2 3 0.5",
        "3 2 1 k=5\n1 2 3\n2 3 0.5",
        "%%MatrixMarket matrix coordinate real general\n% c\n3 3 2\n1 2 3\n2 3 5e-1",
    ] {
        assert_eq!(edges(&read(text, None).0), "1>2:3 2>3:1/2", "{text:?}");
    }
}

#[test]
fn a_label_stays_as_it_was_typed() {
    for (text, labels) in [
        ("Zürich 卡尔·马克思", ["Zürich", "卡尔·马克思"]),
        ("x² O’Hare", ["x²", "O’Hare"]),
        ("07 7", ["07", "7"]),
        ("C# F# # sharp", ["C#", "F#"]),
        ("from,to\nNew York,Gate #2", ["New York", "Gate #2"]),
        ("\"#1\" \"a \"\"b\"\"; c\"", ["#1", "a \"b\"; c"]),
        ("from,to\nR&amp;D,HR", ["R&amp;D", "HR"]),
        ("from;to\nRome, IT;NA", ["Rome, IT", "NA"]),
        ("(0, 0) (0, 1) {}", ["(0, 0)", "(0, 1)"]),
    ] {
        assert_eq!(read(text, None).0.vertices(), labels, "{text:?}");
    }
}

#[test]
fn the_first_row_is_a_header_only_if_the_rest_fits() {
    let size = |text, header| {
        let graph = read(text, header).0;
        (graph.vertex_count(), graph.edge_count())
    };
    for (text, as_header, as_edge) in [
        ("5 2\n1 2\n2 3", (5, 2), (4, 3)),
        ("5 2 9\n0 2 1\n2 4 1", (5, 2), (4, 3)),
        ("u v\n1 2", (2, 1), (4, 2)),
        ("source dest\na b", (2, 1), (4, 2)),
        ("My roads\na,b", (2, 1), (4, 2)),
    ] {
        let doubt = Input::from(text).graph(None).unwrap_err();
        assert_eq!(doubt.reason(), Some(Reason::HeaderOrEdge), "{text:?}");
        assert_eq!(size(text, Some(true)), as_header);
        assert_eq!(size(text, Some(false)), as_edge);
    }
    for (text, cause) in [
        ("3 1\n1 2\n2 3", "counts 1 edge, and 2 follow"),
        ("3 2\n1 2\n2 4", "line 3"),
        ("3 2\n0 2\n2 3", "0 to 2"),
        ("a 2\n1 2\n2 3", "no header"),
    ] {
        assert_eq!(size(text, None).1, 3);
        assert_bad(text, Input::from(text).graph(Some(true)), cause);
    }
    assert_eq!(read("3 1\n1 2\n2 3", None).0.vertices(), ["3", "1", "2"]);
}

#[test]
fn a_doubtful_row_is_noted() {
    for (text, note) in [
        ("3 5 8\n1 2\n2 3", "counts 5 edges"),
        ("3 5\n1 2\n2 3", "counts 5 edges"),
        ("von,nach\na,b", "not as a header"),
        ("a b 2\nb c", "weight 1"),
        ("a b\n#b c", "comment"),
        ("a,b c", "one label"),
        ("A-B 3\nB-C 4", "`A-B` is read as one vertex"),
        ("1-2 2-3 3-1", "one vertex"),
        ("(1,2),(2,3)", "one vertex"),
        ("Bern bern.", "two vertices"),
        ("Zürich Zu\u{308}rich", "two vertices"),
        ("a b {'cost': 2}", "attributes"),
        ("from,to,weight,kind\na,b,2,x", "`kind`"),
        ("a b 0.333333333333333", "1/3"),
    ] {
        let notes = read(text, None).1;
        assert!(notes.contains(note), "{text:?}: {notes}");
    }
    for text in [
        "1 2\n2 3\n3 1",
        "# roads\na b 2\nc d 3",
        "a-b b-c\nb-c c-a",
        "-1.5 2",
    ] {
        assert_eq!(read(text, None).1, "");
    }
}

#[test]
fn a_bad_edge_is_refused_at_its_place() {
    for (text, cause, place) in [
        ("a b\nc", "missing", (2, 2)),
        ("a b 1 2", "too many", (1, 7)),
        ("é b 1\né c NaN", "`NaN`", (2, 5)),
        ("a b NaN\nb c 1", "`NaN`", (1, 5)),
        ("a b inf", "no number", (1, 5)),
        ("a b c\nb c", "no column of weights", (1, 1)),
        ("a,b,2\nb,c,", "empty", (2, 5)),
        ("a\t\t5\na\tb\t2", "empty", (1, 3)),
        ("a,b\n,c", "empty", (2, 1)),
        ("a,#N/A", "missing value", (1, 3)),
        ("1 -> 2", "plain label", (1, 3)),
        ("1: 2 3", "plain label", (1, 1)),
        ("[[0,1],[1,2]]", "plain label", (1, 1)),
        ("1,2;2,3\n3,1;1,3", "plain label", (1, 1)),
        ("a b 0,5", "decimals", (1, 6)),
        ("a;b;1,250\nb;c;2", "decimals or thousands", (1, 5)),
        ("a;b;0,5\nb;c;1.5", "in one way", (2, 5)),
        ("Hall,Room 2\nRoom 2,Room 3", "quotes", (1, 1)),
        ("Bern,1\nNew York,2", "quotes", (2, 1)),
        ("a b {'weight' 3}", "attributes", (1, 6)),
        ("id,source,target\n0,1,2", "names", (1, 1)),
        ("source,target\n1,2,3", "no name", (2, 5)),
        ("My roads\nsource target\na b", "not the first row", (2, 1)),
        ("1 2 5 1999", "is no edge", (1, 1)),
        ("3 2 1 1\n1 2", "does not fit", (1, 1)),
    ] {
        let outcome = Input::from(text).graph(None);
        let position = outcome.as_ref().err().and_then(|error| error.position());
        assert_bad(text, outcome, cause);
        assert_eq!(
            position.map(|at| (at.line, at.column)),
            Some(place),
            "{text:?}"
        );
    }
    for text in ["", "# none", "source,target"] {
        assert_bad(text, Input::from(text).graph(None), "no edges");
    }
}

#[test]
fn matrix_market_gives_the_same_matrix_and_graph() {
    for (body, rows) in [
        (
            "coordinate pattern general\n2 2 3\n1 2\n2 2\n1 2",
            "0 2\n0 1",
        ),
        (
            "coordinate integer symmetric\n2 2 2\n2 1 5\n2 2 7",
            "0 5\n5 7",
        ),
        (
            "Coordinate REAL skew-symmetric\n%\n\n2 2 1\n2 1 0.5",
            "0 -1/2\n1/2 0",
        ),
        ("coordinate real general\n1 1 2\n1 1 .25\n1 1 .75", "1"),
        ("array integer general\n2 2\n1\n2\n3\n4", "1 3\n2 4"),
        (
            "array real symmetric\n3 3\n1\n2\n3\n4\n5\n6",
            "1 2 3\n2 4 5\n3 5 6",
        ),
        (
            "array real skew-symmetric\n3 3\n1\n2\n3",
            "0 -1 -2\n1 0 -3\n2 3 0",
        ),
    ] {
        let text = format!("%%MatrixMarket matrix {body}");
        let (read, plain) = (
            Input::from(&*text).rational_matrix(),
            Input::from(rows).rational_matrix(),
        );
        assert_eq!(read.unwrap(), plain.unwrap(), "{body}");
        let plain = Input::from(rows).matrix_graph(NoEdge::Zero).unwrap();
        assert_eq!(edges(&self::read(&text, None).0), edges(&plain), "{body}");
    }
    for (body, cause) in [
        ("coordinate complex general\n1 1 0", "`complex`"),
        ("array pattern general\n1 1", "no values"),
        ("coordinate real general\n2 3 0", "square"),
        ("coordinate real general\n2 2 2\n1 1 1", "ends after 1"),
        ("array real general\n1 1\n1\n2", "too many"),
        ("coordinate real general\n2 2 1\n0 1 1", "from 1 to 2"),
        ("coordinate real general\n2 2 1\n1 1", "row column value"),
        ("coordinate integer general\n2 2 1\n1 1 0.5", "no integer"),
        (
            "coordinate pattern symmetric\n2 2 2\n1 2\n2 1",
            "both sides",
        ),
        ("coordinate real skew-symmetric\n2 2 1\n1 1 3", "diagonal"),
    ] {
        let text = format!("%%MatrixMarket matrix {body}");
        assert_bad(&text, Input::from(&*text).rational_matrix(), cause);
    }
}

#[test]
fn a_matrix_says_where_there_is_no_edge() {
    let count = |text: &str, no_edge| Ok(Input::from(text).matrix_graph(no_edge)?.edge_count());
    assert_eq!(count("0,0;0,5", NoEdge::Zero).ok(), Some(1));
    assert_eq!(count("∞ Inf\ninf 0", NoEdge::Infinity).ok(), Some(1));
    assert_eq!(count("-inf,0;0,5", NoEdge::NegativeInfinity).ok(), Some(3));
    let sparse = "%%MatrixMarket matrix coordinate integer general\n3000 3000 1\n1 2 0";
    assert_eq!(count(sparse, NoEdge::Infinity).ok(), Some(1));
    assert_bad("-inf", count("-inf", NoEdge::Infinity), "write inf");
    assert_bad("inf", count("inf", NoEdge::NegativeInfinity), "write -inf");
}

#[test]
fn patterns_are_lines_as_they_stand() {
    let text = "\u{feff}# a\r\n\r\n  \r\n```\r\nx²，|y \r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let mut input = Input::from_reader(bytes);
        assert_eq!(input.patterns().unwrap(), ["# a", "```", "x²，|y "]);
        assert!(input.take_notes()[0].starts_with("line 5"));
    }
    assert_bad("", Input::from("\n").patterns(), "empty");
    assert_bad("", Input::from("a\0b").patterns(), "control");
}
