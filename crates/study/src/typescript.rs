//! Writes questions and answers as TypeScript, for the tests that keep such files current.

use std::{collections::BTreeMap, env, fs};

use ts_rs::{Config, TS, TypeVisitor};

const HEADING: &str = "// Written from the Rust types by `UPDATE_TYPES=1 cargo test types_are`.";

/// The type `Api`, which has a key for each question, and every type that it needs.
#[derive(Default)]
pub struct Declarations {
    questions: String,
    types: BTreeMap<String, String>,
}

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl Declarations {
    /// Adds the question that a handler answers.
    pub fn question<C, Q: TS + 'static, A: TS + 'static, E>(
        &mut self,
        name: &str,
        _: impl Fn(C, Q) -> Result<A, E>,
    ) {
        self.visit::<Q>();
        self.add::<A>(name, &Q::name(&config()));
    }

    /// Adds a question whose body is a file.
    pub fn upload<A: TS + 'static>(&mut self, name: &str) {
        self.add::<A>(name, "Blob");
    }

    fn add<A: TS + 'static>(&mut self, name: &str, question: &str) {
        let answer = A::name(&config());
        self.questions += &format!("  {name}: {{ question: {question}, answer: {answer} }},\n");
        self.visit::<A>();
    }

    /// Panics unless `file` has these declarations. With `UPDATE_TYPES` set, writes them first.
    pub fn compare(self, file: &str) {
        let types = Vec::from_iter(self.types.into_values()).join("\n");
        let text = format!("{HEADING}\n\nexport type Api = {{\n{}}};\n\n{types}", self.questions);
        let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        if env::var_os("UPDATE_TYPES").is_some() {
            fs::write(file, &text).unwrap();
        }
        assert!(fs::read_to_string(file).unwrap().lines().eq(text.lines()), "stale: {HEADING}");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}\n", T::decl(&config()));
            let earlier = self.types.insert(T::ident(&config()), declaration.clone());
            assert!(earlier.as_ref().is_none_or(|it| *it == declaration), "twice: {declaration}");
            if earlier.is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}
