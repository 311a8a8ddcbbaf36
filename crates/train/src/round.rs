//! A round's folder, and the rule for replacing the networks in it.

use std::path::{Path, PathBuf};

use super::{Fit, Gate, SelfPlay, TrainError, Verdict};
use whilter_arena::stats::Pentanomial;
use whilter_engine::nnue::{Evaluation, Network};
use whilter_sys::job::Job;

/// One attempt to improve on a network.
pub struct Round {
    pub dir: PathBuf,
    /// The network to improve on.
    pub champion: Evaluation,
    /// Whether the networks that another round left in the folder may be replaced.
    pub overwrite: bool,
}

impl Round {
    pub fn samples(&self) -> PathBuf {
        self.dir.join("samples")
    }

    pub fn candidate(&self) -> PathBuf {
        self.dir.join("candidate.net")
    }

    pub fn accepted(&self) -> PathBuf {
        self.dir.join("accepted.net")
    }

    /// Refuses, before the games are played, what `check_fit` would refuse after them: new samples
    /// give a new network.
    pub fn check_batch(&self, batch: &SelfPlay, then_gate: bool) -> Result<(), TrainError> {
        if batch.is_done(&self.samples())? { Ok(()) } else { self.check_fitted(None, then_gate) }
    }

    /// Refuses a fit whose network would take the place of another, at once or through the gate.
    pub fn check_fit(&self, fit: &Fit, then_gate: bool) -> Result<(), TrainError> {
        let fitted = fit.is_finished().then(|| Evaluation::Network(fit.network().into()));
        self.check_fitted(fitted.as_ref(), then_gate)
    }

    fn check_fitted(&self, fitted: Option<&Evaluation>, then_gate: bool) -> Result<(), TrainError> {
        if !self.may_replace(&self.candidate(), fitted.into_iter())? {
            return Err(TrainError::OtherCandidate(self.candidate()));
        }
        if then_gate { self.check_gate(fitted) } else { Ok(()) }
    }

    /// An accepted network gives way only to one that has beaten it.
    fn check_gate(&self, candidate: Option<&Evaluation>) -> Result<(), TrainError> {
        if !self.may_replace(&self.accepted(), candidate.into_iter().chain([&self.champion]))? {
            return Err(TrainError::OtherChampion(self.accepted()));
        }
        Ok(())
    }

    /// Whether the file at `path` is absent, or a copy of a network that is `kept` elsewhere.
    fn may_replace<'a>(
        &self,
        path: &Path,
        mut kept: impl Iterator<Item = &'a Evaluation>,
    ) -> Result<bool, TrainError> {
        if self.overwrite || !path.exists() {
            return Ok(true);
        }
        let present = Evaluation::Network(Network::load(path)?).checksum();
        Ok(kept.any(|network| network.checksum() == present))
    }

    /// Plays the candidate against the champion, and stores it as accepted if it passes.
    pub fn gate(
        &self,
        gate: Gate,
        threads: usize,
        job: &Job,
    ) -> Result<(Verdict, Pentanomial), TrainError> {
        let network = Network::load(&self.candidate())?;
        let candidate = Evaluation::Network(network.clone());
        self.check_gate(Some(&candidate))?;
        let (verdict, tally) = gate.run(&candidate, &self.champion, threads, job)?;
        if verdict == Verdict::Accepted {
            // Another program may have put a network there meanwhile.
            self.check_gate(Some(&candidate))?;
            network.save(&self.accepted())?;
        }
        Ok((verdict, tally))
    }
}
