//! Loaders in the JSON report.

use serde_json::{Value, json};

use super::Loading;
use crate::report::json::each;

impl Loading {
    pub(in crate::report) fn add_to_json(&self, report: &mut Value) {
        let loaders = each(&self.loaders, |it| {
            let parent = it.parent.map(|parent| &self.loaders[parent].name);
            json!({"name": it.name, "class": it.class, "parent": parent, "classes_defined": it.classes_defined})
        });
        let classes = each(&self.classes, |it| {
            let requests =
                each(&it.requests, |asks| each(asks, |ask| json!({"loader": ask.loader, "method": ask.method})));
            json!({"class": it.class, "loader": it.loader, "source": it.source, "requests": requests, "phases": it.phases})
        });
        report["loaders"] = loaders;
        report["classes"] = classes;
        self.leaks.add_to_json(report);
    }
}
