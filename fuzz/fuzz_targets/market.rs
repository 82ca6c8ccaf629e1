//! Matrix Market has the same size as a graph and as a matrix. The first byte picks the kind.

#![no_main]

use grab7::parse::NoEdge;
use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&kind, body)) = bytes.split_first() else {
        return;
    };
    let kind = usize::from(kind);
    let banner = format!(
        "%%MatrixMarket matrix {} {} {}\n",
        ["coordinate", "array"][kind % 2],
        ["pattern", "integer", "real"][kind / 2 % 3],
        ["general", "symmetric", "skew-symmetric"][kind / 6 % 3],
    );
    let text = [banner.as_bytes(), body].concat();
    let graph = read(&text, |input| input.matrix_graph(NoEdge::Infinity));
    if let Some((graph, matrix)) = graph.zip(read(&text, |input| input.rational_matrix())) {
        assert_eq!(graph.vertex_count(), matrix.size());
    }
});
