//! A list is the same whole as streamed.

#![no_main]

use grab7_fuzz::read;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let streamed = read(bytes, |input| {
        std::iter::from_fn(|| input.next_entry().transpose()).collect::<Result<Vec<_>, _>>()
    });
    let is_long = |span: &grab7::parse::Span| span.last() - span.first() > 1000.into();
    if streamed.iter().flatten().any(is_long) {
        return;
    }
    if let Some(whole) = read(bytes, |input| input.list()) {
        let mut spelled = Vec::new();
        for span in streamed.unwrap() {
            let run = std::iter::successors(Some(span.first().clone()), |n| Some(n + 1));
            spelled.extend(run.take_while(|n| n <= span.last()));
        }
        assert_eq!(whole, spelled);
    }
});
