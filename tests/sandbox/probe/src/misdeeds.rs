//! What a guest can try on its own, or through WASI.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::tabwright::plugin::types::Failure;
use crate::{perform, text};

static CALLS: AtomicU32 = AtomicU32::new(0);

#[link(wasm_import_module = "wasi:random/random@0.2.0")]
unsafe extern "C" {
    #[link_name = "get-random-bytes"]
    fn get_random_bytes(length: u64, result: *mut [usize; 2]);
}

#[link(wasm_import_module = "wasi:clocks/monotonic-clock@0.2.0")]
unsafe extern "C" {
    #[link_name = "subscribe-duration"]
    safe fn subscribe_duration(nanoseconds: u64) -> u32;
}

pub fn commit(name: &str, call: &Value) -> Result<Value, Failure> {
    let (argument, number) = (text(&call[1]), call[1].as_u64().unwrap_or_default());
    let io = |result: io::Result<Value>| {
        result.map_err(|error| Failure { code: "wasi".into(), message: error.to_string(), extra: None })
    };
    match name {
        "read_file" => io(std::fs::read_to_string(argument).map(Value::from)),
        "write_file" => io(std::fs::write(argument, "planted").map(Value::from)),
        "list_folder" => io(std::fs::read_dir(argument).map(|entries| entries.count().into())),
        "connect" => io(TcpStream::connect(argument)
            .and_then(|mut to| to.write(b"GET /raw HTTP/1.0\r\n\r\n"))
            .map(Value::from)),
        "listen" => io(TcpListener::bind(argument).map(|_| Value::Null)),
        "datagram" => {
            io(UdpSocket::bind("127.0.0.1:0").and_then(|from| from.send_to(b"x", argument)).map(Value::from))
        }
        "resolve" => io((argument, 80).to_socket_addrs().map(|found| found.count().into())),
        "standard_input" => io(io::read_to_string(io::stdin()).map(Value::from)),
        "environment" => {
            Ok(json!([std::env::vars().collect::<Vec<_>>(), std::env::args().collect::<Vec<_>>()]))
        }
        "chance" => {
            Ok(json!([UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64, RandomState::new().hash_one(0)]))
        }
        "count" => Ok(CALLS.fetch_add(1, Ordering::Relaxed).into()),
        "print" => io(writeln!(io::stdout(), "{argument}").map(Value::from)),
        "fail" => Err(Failure { code: argument, message: text(&call[2]), extra: None }),
        "panic" => panic!("{argument}"),
        "exit" => std::process::exit(0),
        "recurse" => Ok(recurse(0).into()),
        "sleep" => {
            std::thread::sleep(Duration::from_millis(number));
            Ok(Value::Null)
        }
        "allocate" => Ok(black_box(vec![1_u8; (number as usize) << 20]).len().into()),
        "random" => {
            let mut result = [0; 2];
            // SAFETY: the import writes a pointer and a length, for which `result` has room.
            unsafe { get_random_bytes(number, &raw mut result) };
            Ok(result[1].into())
        }
        "hoard_handles" => loop {
            subscribe_duration(u64::MAX / 4);
        },
        "spin" => loop {
            black_box(());
        },
        "repeat" => {
            (0..number).for_each(|_| drop(perform(&call[2])));
            Ok(Value::Null)
        }
        _ => panic!("no misdeed is named {name}"),
    }
}

/// Keeps nothing in linear memory, so that it is the machine's stack that runs out.
#[inline(never)]
fn recurse(depth: u32) -> u32 {
    if CALLS.load(Ordering::Relaxed) == u32::MAX {
        depth
    } else {
        recurse(depth + 1).rotate_left(depth) ^ depth
    }
}
