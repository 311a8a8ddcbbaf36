//! Finds the tables: in the program, in folders, and in other programs' databases.

use std::{
    env,
    path::{Path, PathBuf},
};

use whilter_sys::host;

use super::{
    BUILT_IN_VALUES, TableError, Tablebases,
    file::{FileCache, Source},
    foreign::{Driver, DriverOptions},
};

const VARIABLE: &str = "WHILTER_TABLEBASES";

impl Tablebases {
    /// The tables that are part of the program: the values of every ending of up to five pieces,
    /// and the distances of up to four.
    pub fn embedded() -> Self {
        Self::new(FileCache::embedded(), None)
    }

    /// The tables of one source alone.
    #[cfg(all(test, feature = "generate"))]
    pub(crate) fn of_source(source: Source) -> Self {
        let (mut files, listing) = (FileCache::default(), source.list().unwrap());
        files.add(source, listing);
        Self::new(files, None)
    }

    /// The embedded tables and those in a folder. It fails only if the folder cannot be read.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, TableError> {
        Self::open_all(&[dir.as_ref().to_owned()], &DriverOptions::default())
    }

    /// The embedded tables and those in `folders`. Where several have a file, the first counts.
    ///
    /// One folder may hold Kingsrow's, Cake's or Chinook's databases, which answer for whatever
    /// Whilter's own tables lack. If `options` name no driver and the system finds none,
    /// [`take_errors`](Self::take_errors) says so.
    pub fn open_all(folders: &[PathBuf], options: &DriverOptions) -> Result<Self, TableError> {
        let named_driver =
            options.library.as_deref().map(|path| Driver::load(Some(path))).transpose()?;
        let mut files = FileCache::embedded();
        let mut foreign_folders = Vec::new();
        for folder in folders {
            let source = Source::Folder(folder.clone());
            let listing = source.list()?;
            foreign_folders.extend(listing.is_foreign.then_some(folder));
            files.add(source, listing);
        }
        files.report_gaps(BUILT_IN_VALUES + 1);
        if let [_, second, ..] = foreign_folders[..] {
            return Err(TableError::new(
                second,
                "only one folder may hold another program's databases",
            ));
        }
        let Some(folder) = foreign_folders.first() else { return Ok(Self::new(files, None)) };
        // A GUI may name the driver after the folder, so the lack of one is not final.
        let driver = named_driver.map_or_else(|| Driver::load(None), Ok);
        let Ok(driver) = driver.map_err(|error| files.report(error)) else {
            return Ok(Self::new(files, None));
        };
        let set = driver.identify(folder)?;
        let mut tables = Self::new(files, driver.open(folder, set, options)?);
        tables.foreign_set = Some(set);
        Ok(tables)
    }

    /// The folder that `tb build` fills: the first that `WHILTER_TABLEBASES` names, or else
    /// `tablebases` in the user's data folder. It need not exist. `None` if the user has no home.
    pub fn default_dir() -> Option<PathBuf> {
        let usual = || Some(host::data_dir()?.join("tablebases"));
        named_folders().into_iter().next().or_else(usual)
    }

    /// The folders that are read unless others are chosen: those that `WHILTER_TABLEBASES` names,
    /// or else the [default folder](Self::default_dir) if it exists.
    pub fn default_dirs() -> Vec<PathBuf> {
        let mut folders = named_folders();
        if folders.is_empty() {
            folders.extend(Self::default_dir().filter(|dir| dir.exists()));
        }
        folders
    }

    /// The folder `tablebases` beside the program or its DLL, which a release comes with.
    pub fn shipped_dir() -> Option<PathBuf> {
        whilter_sys::host::beside_program("tablebases").filter(|dir| dir.is_dir())
    }

    /// The embedded tables, and those in the [default](Self::default_dirs) and
    /// [shipped](Self::shipped_dir) folders.
    pub fn open_default() -> Result<Self, TableError> {
        Self::open_with_shipped(Self::default_dirs(), &DriverOptions::default())
    }

    /// The tables in `folders` and those beside the program.
    pub fn open_with_shipped(
        mut folders: Vec<PathBuf>,
        options: &DriverOptions,
    ) -> Result<Self, TableError> {
        folders.extend(Self::shipped_dir());
        Self::open_all(&folders, options)
    }
}

fn named_folders() -> Vec<PathBuf> {
    host::split_folders(&env::var_os(VARIABLE).unwrap_or_default())
}
