//! `FastGridScheduler`: many searches that share one budget.

use std::collections::HashSet;

use fast_grid::schedule::{Budget, Rota};
use godot::prelude::*;

use crate::convert::deadline;
use crate::engine::{Api, Shortcut, impl_class};
use crate::error::{Error, Result, not_negative};
use crate::search::FastGridSearch;
use crate::shared::Shared;

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool)]
pub struct FastGridScheduler {
    base: Base<RefCounted>,
    shortcut: Shortcut,
    waiting: Shared<Waiting>,
}

#[derive(Default)]
struct Waiting {
    rota: Rota<Gd<FastGridSearch>>,
    ids: HashSet<InstanceId>,
}

impl_class!(FastGridScheduler);

type This = FastGridScheduler;

pub fn register() {
    let api = Api::<This>::new();
    api.method("add(search)", This::add);
    api.getter("get_count()", |this: &This| {
        this.waiting.read(|waiting| waiting.rota.count() as i64)
    });
    api.method("advance(steps)", |this: &This, steps| {
        not_negative(steps).map(|steps| this.advance(Budget::Steps(steps)))
    });
    api.method("advance_usec(usec)", |this: &This, usec| {
        deadline(usec).map(|deadline| this.advance(Budget::Until(deadline)))
    });
}

impl FastGridScheduler {
    fn add(&self, object: Option<Gd<FastGridSearch>>) -> Result<()> {
        let object = object.ok_or(Error::Null("what start_search() returned"))?;
        let search = object.bind().search.clone();
        self.waiting.edit(|waiting| {
            if waiting.ids.insert(object.instance_id()) {
                waiting.rota.add(search, object);
            }
        });
        Ok(())
    }

    /// Whether every search is done. Handlers run within the budget, and may add searches.
    fn advance(&self, mut budget: Budget) -> bool {
        let _alive = self.to_gd();
        while let Some(done) = self.waiting.edit(|waiting| {
            let done = waiting.rota.advance(&mut budget)?;
            waiting.ids.remove(&done.instance_id());
            Some(done)
        }) {
            done.bind().after_callers_work();
        }
        self.waiting.read(|waiting| waiting.rota.count() == 0)
    }
}
