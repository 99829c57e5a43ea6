//! The binary in a real pseudo-terminal.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::scratch::Scratch;

pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const END: &str = "\x1b[F";
pub const PAGE_UP: &str = "\x1b[5~";
pub const PAGE_DOWN: &str = "\x1b[6~";

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    pub fn run(scratch: &Scratch, arguments: &[&str], size: (u16, u16)) -> Self {
        Self::start(&scratch.binary(), arguments, size)
    }

    /// Runs the binary in the folder and with the variables of `template`.
    pub fn start(template: &Command, arguments: &[&str], (cols, rows): (u16, u16)) -> Self {
        let pty = native_pty_system()
            .openpty(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_abide"));
        command.args(arguments);
        command.cwd(template.get_current_dir().unwrap());
        command.env_clear();
        template
            .get_envs()
            .for_each(|(name, value)| command.env(name, value.unwrap()));
        let child = pty.slave.spawn_command(command).unwrap();

        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while reader
                .read(&mut bytes)
                .is_ok_and(|size| size > 0 && sender.send(bytes[..size].to_vec()).is_ok())
            {
            }
        });
        let keyboard = pty.master.take_writer().unwrap();
        Self {
            child,
            keyboard,
            output,
            parser: vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0),
            _master: pty.master,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits until all of `texts` are on the screen at once.
    #[track_caller]
    pub fn shows(&mut self, texts: &[&str]) -> &mut Self {
        let give_up = Instant::now() + Duration::from_secs(60);
        while !texts.iter().all(|text| self.screen().contains(text)) {
            let bytes = self
                .output
                .recv_timeout(give_up.saturating_duration_since(Instant::now()));
            assert!(
                bytes.is_ok() && Instant::now() < give_up,
                "no {texts:?} on this screen:\n{}",
                self.screen()
            );
            self.parser.process(&bytes.unwrap());
        }
        self
    }

    pub fn screen(&self) -> String {
        let screen = self.parser.screen();
        screen
            .rows(0, screen.size().1.get())
            .map(|row| format!("{}\n", row.trim_end()))
            .collect()
    }

    pub fn status(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
