//! What a caller hears while a search runs.

use whilter_tables::TableError;

use super::{Line, Report, proofs::Proofs};
use crate::search::Settings;

/// Something that happens during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// There are new best lines. The last such event matches the search's result.
    Progress(&'a Report),
    /// Something is wrong, but the search goes on.
    Warning(&'a str),
}

/// Those who hear of one search.
pub(super) struct Audience<'a> {
    listener: Option<&'a mut dyn FnMut(Event<'_>)>,
    warning_log: Option<fn(&str)>,
    /// The lines and the nodes of the last progress, which is not told twice.
    told: (Vec<Line>, u64),
}

impl<'a> Audience<'a> {
    pub(super) fn new(
        listener: Option<&'a mut dyn FnMut(Event<'_>)>,
        warning_log: Option<fn(&str)>,
    ) -> Self {
        Self { listener, warning_log, told: (Vec::new(), 0) }
    }

    /// Takes the errors, unless nobody would hear of them: they then wait for a later search.
    pub(super) fn warn(&mut self, folder_error: &mut Option<TableError>, settings: &Settings) {
        if self.listener.is_none() && self.warning_log.is_none() {
            return;
        }
        for error in folder_error.take().into_iter().chain(settings.tablebases.take_errors()) {
            let cause = error.to_string();
            self.warning_log.iter().for_each(|log| log(&cause));
            self.listener.iter_mut().for_each(|listener| listener(Event::Warning(&cause)));
        }
    }

    pub(super) fn tell(&mut self, report: &Report, settings: &Settings, proofs: &Proofs<'_>) {
        let Some(listener) = &mut self.listener else { return };
        if (&report.lines, report.nodes) != (&self.told.0, self.told.1) {
            self.told = (report.lines.clone(), report.nodes);
            let hash_full = settings.tt.thousandths_full();
            listener(Event::Progress(&proofs.settle(Report { hash_full, ..report.clone() })));
        }
    }
}
