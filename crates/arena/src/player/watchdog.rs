//! Ties an engine's life, and that of all it starts, to the runner's, even through `kill -9`.

use std::{env, io, path::PathBuf, process::Command};

use once_cell::sync::OnceCell;

pub(super) use platform::Watchdog;

/// The hidden subcommand of `match` that runs [`hold`].
pub const SUBCOMMAND: &str = "watchdog";

/// This program, about to run a subcommand of `match`.
pub(super) fn own_subcommand(name: &str) -> io::Result<Command> {
    // Looked up once: the answer is useless after a new build has replaced the file.
    static PROGRAM: OnceCell<PathBuf> = OnceCell::new();
    let mut command = Command::new(PROGRAM.get_or_try_init(env::current_exe)?);
    command.args(["match", name]);
    Ok(command)
}

/// Waits for the end of stdin, which comes however the runner ends, then kills its own group.
pub fn hold() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    #[cfg(unix)]
    platform::kill_group(std::process::id());
}

#[cfg(unix)]
mod platform {
    use std::{
        io,
        os::unix::process::CommandExt,
        process::{Child, Command, Stdio},
    };

    /// The leader of the engine's process group. A group apart also keeps Ctrl-C from the engine,
    /// where it would look like a crash.
    pub(in super::super) struct Watchdog(Child);

    impl Watchdog {
        /// Prepares for `engine` to be spawned.
        pub(in super::super) fn attach(engine: &mut Command) -> io::Result<Self> {
            let mut command = super::own_subcommand(super::SUBCOMMAND)?;
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let leader = command.process_group(0).spawn()?;
            engine.process_group(leader.id().cast_signed());
            Ok(Self(leader))
        }
    }

    impl Drop for Watchdog {
        fn drop(&mut self) {
            kill_group(self.0.id());
            let _ = self.0.wait();
        }
    }

    pub(super) fn kill_group(leader: u32) {
        // SAFETY: `killpg` touches no memory. The number cannot belong to another group, since
        // `leader` is this process or a child that has not been waited for.
        unsafe { libc::killpg(leader.cast_signed(), libc::SIGKILL) };
    }
}

#[cfg(windows)]
mod platform {
    use std::{io, os::windows::process::CommandExt, process::Command};

    use once_cell::sync::OnceCell;
    use win32job::{ExtendedLimitInfo, Job, JobError};

    /// Children inherit the runner's job, which Windows empties when the runner ends.
    pub(in super::super) struct Watchdog;

    impl Watchdog {
        /// Prepares for `engine` to be spawned.
        pub(in super::super) fn attach(engine: &mut Command) -> io::Result<Self> {
            // Keeps Ctrl-C from the engine, where it would look like a crash.
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            static JOB: OnceCell<Job> = OnceCell::new();
            JOB.get_or_try_init(join_a_job).map_err(io::Error::other)?;
            engine.creation_flags(CREATE_NEW_PROCESS_GROUP);
            Ok(Self)
        }
    }

    fn join_a_job() -> Result<Job, JobError> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_current_process()?;
        Ok(job)
    }
}
