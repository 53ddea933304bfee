//! Writing the operations' types as TypeScript.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

pub(crate) struct Bindings {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    operations: String,
}

impl Bindings {
    pub fn new() -> Self {
        // Every count that core sends fits a JavaScript number.
        let mut bindings = Self {
            config: Config::new().with_large_int("number"),
            seen: HashSet::new(),
            types: BTreeMap::new(),
            operations: String::new(),
        };
        bindings.visit::<errata_core::Error>();
        bindings
    }

    pub fn add<Request: TS + 'static, Response: TS + 'static>(&mut self, name: &str, doc: &[&str]) {
        self.visit::<Request>();
        self.visit::<Response>();
        if !doc.is_empty() {
            self.operations += &format!("  /**{} */\n", doc.concat());
        }
        let (request, response) = (Request::name(&self.config), Response::name(&self.config));
        self.operations += &format!("  {name}: {{ request: {request}; response: {response} }};\n");
    }

    pub fn finish(self) -> String {
        let types: String = self.types.into_values().collect();
        let text = format!(
            "// Generated from core. To refresh it: UPDATE_BINDINGS=1 cargo test -p errata-core bindings\n\n{types}\
             export type Operations = {{\n{}}};\n",
            self.operations
        );
        // ts-rs spreads each comment over three lines or more.
        text.replace(" \n", "\n")
            .replace("\n */", " */")
            .replace("\n * ", " ")
            .replace("\n/**", "\n  /**")
            .replace("\n\n  /**", "\n\n/**")
            .replace("\n\n", "\n")
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), declaration);
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}
