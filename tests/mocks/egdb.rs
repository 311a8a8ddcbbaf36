//! A stand-in for Kingsrow's `egdb` library. Its database is the file `db.idx`: the kind and the
//! pieces on the first line, and then lines of Black, White, the kings, the turn and the value.
//!
//! Like the real one, it answers a position with a capture wrongly: here always as lost. Its cache
//! is always empty. It tells of the file that `missing.txt` names, and logs each opening in `log.txt`.

use std::{
    collections::HashMap,
    ffi::{CStr, CString, c_char, c_int},
    fs,
    path::Path,
};

#[repr(C)]
pub struct Handle {
    lookup: unsafe extern "C" fn(&Handle, &[u32; 4], c_int, c_int) -> c_int,
    unused: [usize; 3],
    close: extern "C" fn(Box<Handle>) -> c_int,
    values: HashMap<[i64; 4], c_int>,
}

fn read(folder: *const c_char) -> Option<Vec<Vec<i64>>> {
    let folder = unsafe { CStr::from_ptr(folder) }.to_str().ok()?;
    let text = ["db.idx", "db.bidx2"].iter().find_map(|name| fs::read_to_string(Path::new(folder).join(name)).ok())?;
    text.lines().map(|line| line.split(' ').map(|word| word.parse().ok()).collect()).collect()
}

/// Whether a piece of `ours` can jump. Its men move toward the higher rows if `forward` is 1.
fn can_jump(ours: u32, theirs: u32, kings: u32, forward: i32) -> bool {
    let bit =
        |x: i32, y: i32| ((0..8).contains(&x) && (0..8).contains(&y)).then(|| 1 << (4 * y + x / 2));
    (0..32).filter(|n| ours >> n & 1 == 1).any(|n: i32| {
        let (x, y) = (2 * (n % 4) + 1 - n / 4 % 2, n / 4);
        [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter().any(|(dx, dy)| {
            (dy == forward || kings >> n & 1 == 1)
                && bit(x + dx, y + dy).is_some_and(|over: u32| theirs & over != 0)
                && bit(x + 2 * dx, y + 2 * dy).is_some_and(|to| (ours | theirs) & to == 0)
        })
    })
}

extern "C" fn lookup(handle: &Handle, board: &[u32; 4], turn: c_int, cached_only: c_int) -> c_int {
    let [black, white, kings, _] = *board;
    if can_jump(black, white, kings, 1) || can_jump(white, black, kings, -1) {
        return 2;
    } else if cached_only != 0 {
        return -1;
    }
    let key = [black.into(), white.into(), kings.into(), turn.into()];
    handle.values.get(&key).copied().unwrap_or(-2)
}

extern "C" fn close(_handle: Box<Handle>) -> c_int {
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn egdb_identify(
    folder: *const c_char,
    kind: &mut c_int,
    pieces: &mut c_int,
) -> c_int {
    let Some(lines) = read(folder) else { return 1 };
    (*kind, *pieces) = (lines[0][0] as c_int, lines[0][1] as c_int);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn egdb_open(
    board_type: c_int,
    pieces: c_int,
    cache: c_int,
    folder: *const c_char,
    message: extern "C" fn(*const c_char),
) -> Option<Box<Handle>> {
    message(c"opening".as_ptr());
    let path = Path::new(unsafe { CStr::from_ptr(folder) }.to_str().ok()?);
    let log = fs::read_to_string(path.join("log.txt")).unwrap_or_default();
    fs::write(path.join("log.txt"), format!("{log}{pieces} pieces, {cache} MiB\n")).ok()?;
    if let Ok(name) = fs::read_to_string(path.join("missing.txt")) {
        message(CString::new(format!("{name} not present\n")).ok()?.as_ptr());
    }
    let lines = read(folder).filter(|_| board_type == 0)?;
    let values = lines[1..].iter().map(|n| ([n[0], n[1], n[2], n[3]], n[4] as c_int)).collect();
    Some(Box::new(Handle { lookup, unused: [0; 3], close, values }))
}
