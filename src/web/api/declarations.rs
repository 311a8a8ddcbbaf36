//! Writes the questions and answers as TypeScript, for the page's type checker.

use std::{collections::BTreeMap, env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use crate::web::call::Handler;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/shared/api.d.ts");
const HEADING: &str =
    "// Written from src/web/api by `UPDATE_TYPES=1 cargo test --lib declarations`.";

pub(super) struct Declarations {
    config: Config,
    routes: String,
    types: BTreeMap<String, String>,
}

impl Declarations {
    pub(super) fn route<Q: TS + 'static, A: TS + 'static>(&mut self, name: &str, _: Handler<Q, A>) {
        let question = Q::name(&self.config);
        let answer = A::name(&self.config);
        self.routes += &format!("  {name}: {{ question: {question}, answer: {answer} }},\n");
        self.visit::<Q>();
        self.visit::<A>();
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}\n", T::decl(&self.config));
            let earlier = self.types.insert(T::ident(&self.config), declaration.clone());
            assert!(earlier.as_ref().is_none_or(|it| *it == declaration), "twice: {declaration}");
            if earlier.is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_pages_types_are_those_of_the_server() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, routes: String::new(), types: BTreeMap::new() };
    super::declare(&mut declarations);
    let Declarations { routes, types, .. } = declarations;
    let types = Vec::from_iter(types.into_values()).join("\n");
    let text = format!("{HEADING}\n\nexport type Api = {{\n{routes}}};\n\n{types}");
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(FILE, &text).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap().lines().eq(text.lines()), "out of date: {HEADING}");
}
