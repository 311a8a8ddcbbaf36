//! A round's folder, and the two networks that it writes there.

use std::path::{Path, PathBuf};

use super::{Fit, Gate, SelfPlay, TrainError, Verdict};
use whilter_arena::stats::Pentanomial;
use whilter_engine::nnue::{Evaluation, Network};
use whilter_sys::{
    job::Job,
    storage::{Lock, OutputError, Outputs, Target},
};

const CANDIDATE: &str = "candidate.net";

/// One attempt to improve on a network.
pub struct Round {
    pub dir: PathBuf,
    /// The network to improve on.
    pub champion: Evaluation,
    outputs: Outputs,
    /// Each file, if this run takes the step that writes it.
    candidate: Option<(Target, Lock)>,
    accepted: Option<(Target, Lock)>,
}

impl Round {
    /// Takes charge of the candidate if the run `fits`, and of the accepted network if it `gates`.
    pub fn open(
        dir: &Path,
        champion: Evaluation,
        mut outputs: Outputs,
        [fits, gates]: [bool; 2],
    ) -> Result<Self, OutputError> {
        let mut claim = |name| {
            let path = dir.join(name);
            outputs.grow(&path).map(|lock| (Target::new(&path), lock))
        };
        let candidate = fits.then(|| claim(CANDIDATE)).transpose()?;
        let accepted = gates.then(|| claim("accepted.net")).transpose()?;
        Ok(Self { dir: dir.into(), champion, outputs, candidate, accepted })
    }

    pub fn candidate(&self) -> PathBuf {
        self.dir.join(CANDIDATE)
    }

    /// Refuses, before the games are played into `samples`, what `check_fit` would refuse after
    /// them: new samples give a new network.
    pub fn check_batch(&self, batch: &SelfPlay, samples: &Path) -> Result<(), TrainError> {
        if self.candidate.is_none() || batch.is_done(samples)? { Ok(()) } else { self.check(None) }
    }

    /// Refuses a fit whose network would take the place of another, at once or through the gate.
    pub fn check_fit(&self, fit: &Fit) -> Result<(), TrainError> {
        self.check(
            fit.is_finished().then(|| fit.network().into()).map(Evaluation::Network).as_ref(),
        )
    }

    /// Holds the files to the rule for all outputs, but for those that are the round's own: the
    /// network that it has `fitted`, and an accepted one that this must beat.
    fn check(&self, fitted: Option<&Evaluation>) -> Result<(), TrainError> {
        for (file, rival) in [(&self.candidate, None), (&self.accepted, Some(&self.champion))] {
            let Some((target, _)) = file else { continue };
            let held =
                Network::load(target.path()).map(|it| Evaluation::Network(it).checksum()).ok();
            if fitted.into_iter().chain(rival).all(|own| Some(own.checksum()) != held) {
                self.outputs.check_vacant(target.path()).map_err(TrainError::OtherRound)?;
            }
        }
        Ok(())
    }

    /// Stores what was fitted.
    pub fn propose(&mut self, network: &Network) -> Result<(), TrainError> {
        store(&mut self.candidate, network)
    }

    /// Plays the candidate against the champion, and stores it as accepted if it passes.
    pub fn gate(
        &mut self,
        gate: Gate,
        threads: usize,
        job: &Job,
    ) -> Result<(Verdict, Pentanomial), TrainError> {
        let network = Network::load(&self.candidate())?;
        let candidate = Evaluation::Network(network.clone());
        self.check(Some(&candidate))?;
        let (verdict, tally) = gate.run(&candidate, &self.champion, threads, job)?;
        if verdict == Verdict::Accepted {
            store(&mut self.accepted, &network)?;
        }
        Ok((verdict, tally))
    }
}

fn store(file: &mut Option<(Target, Lock)>, network: &Network) -> Result<(), TrainError> {
    let (target, _) = file.as_mut().expect("the round was opened for this step");
    Ok(target.write(|out| out.write_all(&network.to_bytes()))?)
}
