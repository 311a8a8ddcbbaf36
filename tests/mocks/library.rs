//! A CheckerBoard library that moves a king to and fro in its double corner, or misbehaves as
//! `set behaviour` asks. Like Cake, it saves its book level, in `book.txt` of the current folder.
//! The tests compile it with `rustc`.

use std::{
    ffi::{CStr, c_char, c_void},
    fs,
    sync::{LazyLock, Mutex},
    thread,
    time::Duration,
};

static BEHAVIOUR: Mutex<String> = Mutex::new(String::new());
static HISTORY_PLIES: Mutex<usize> = Mutex::new(0);
static BOOK: LazyLock<Mutex<String>> =
    LazyLock::new(|| Mutex::new(fs::read_to_string("book.txt").unwrap_or("2".into())));

unsafe fn write(buffer: *mut c_char, text: &str) {
    unsafe { buffer.copy_from(format!("{text}\0").as_ptr().cast(), text.len() + 1) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> i32 {
    let command = unsafe { CStr::from_ptr(command) }.to_str().unwrap();
    let mut behaviour = BEHAVIOUR.lock().unwrap();
    let mut book = BOOK.lock().unwrap();
    match command.split(' ').collect::<Vec<_>>()[..] {
        ["name"] => unsafe { write(reply, "Mock library") },
        ["get", "gametype"] => unsafe { write(reply, "21") },
        ["get", "book"] => unsafe { write(reply, &book) },
        ["set", "book", level] => {
            *book = level.into();
            fs::write("book.txt", level).unwrap();
        }
        ["set", "behaviour", chosen] => *behaviour = chosen.into(),
        ["set", "gamehist", _, ref moves @ ..] => *HISTORY_PLIES.lock().unwrap() = moves.len(),
        _ => return 0,
    }
    1
}

#[unsafe(no_mangle)]
unsafe extern "system" fn getmove(
    board: &mut [[i32; 8]; 8],
    color: i32,
    max_time: f64,
    status: *mut c_char,
    _play_now: *mut i32,
    _info: i32,
    _more_info: i32,
    _move: *mut c_void,
) -> i32 {
    const CLAIMS_A_WIN: i32 = 1;
    println!("libraries print what they like");
    match BEHAVIOUR.lock().unwrap().as_str() {
        "crash" => std::process::abort(),
        "hang" => thread::sleep(Duration::from_secs(150)),
        "illegal" => return CLAIMS_A_WIN,
        "slow" => thread::sleep(Duration::from_secs_f64(max_time + 0.05)),
        _ => {}
    }
    // Squares 1 and 5 for Black, and 32 and 28 for White.
    let [(x, y), (to_x, to_y)] = if color == 2 { [(6, 0), (7, 1)] } else { [(1, 7), (0, 6)] };
    (board[x][y], board[to_x][to_y]) = (board[to_x][to_y], board[x][y]);
    // The "depth" lets the tests see how much history it was sent.
    // The "value" tells them its book level.
    let value = -6 - BOOK.lock().unwrap().parse::<i32>().unwrap();
    unsafe { write(status, &format!("depth {} value={value}", HISTORY_PLIES.lock().unwrap())) };
    CLAIMS_A_WIN
}
