//! `Output` against `Display`.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};

use algo::io::{Output, Writable};

use crate::random::Random;

fn written(value: impl Writable) -> String {
    let mut text = Vec::new();
    Output::new(&mut text).write(value);
    String::from_utf8(text).unwrap()
}

#[test]
fn integers_look_as_display_shows_them() {
    macro_rules! compare_bounds {
        ($($integer:ty)*) => {$(
            for value in [<$integer>::MIN, 0, 10, <$integer>::MAX] {
                assert_eq!(written(value), value.to_string());
            }
        )*};
    }
    compare_bounds!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

    let mut random = Random(2);
    let values: Vec<i64> = (0..20_000).map(|_| random.integer()).collect();
    let displayed: Vec<String> = values.iter().map(i64::to_string).collect();
    assert!(written(&values) == displayed.join(" "));
}

#[test]
fn items_are_separated_by_single_spaces() {
    let mixed = ('?', "a", String::from("b"), 0.25, vec![(1, 2), (3, 4)]);
    assert_eq!(written(mixed), "? a b 0.25 1 2 3 4");
    assert_eq!(written([0_u8; 0]), "");
    assert_eq!(written(String::from_utf8_lossy(b"#.").as_ref()), "#.");
}

#[test]
fn text_is_held_back_until_a_flush() {
    struct Pipe(Sender<Vec<u8>>);
    impl Write for Pipe {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.send(bytes.to_vec()).unwrap();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (sender, receiver) = channel();
    let mut output = Output::new(Pipe(sender));
    output.line(("?", 1));
    assert!(receiver.try_recv().is_err());
    output.flush();
    assert_eq!(receiver.try_recv().unwrap(), b"? 1\n");
}
