//! `FastGridScheduler`: many searches that share one budget.

use std::collections::HashSet;

use fast_grid::schedule::{Budget, Rota};
use godot::prelude::*;

use crate::convert::deadline;
use crate::engine::{Api, Shortcut, impl_class};
use crate::error::{Error, Result, not_negative};
use crate::search::AnySearch;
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
    rota: Rota<(InstanceId, AnySearch)>,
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
    fn add(&self, object: Option<Gd<RefCounted>>) -> Result<()> {
        let object = object.ok_or(Error::Null("what start_search() returned"))?;
        let (id, object) = (object.instance_id(), AnySearch::of(object)?);
        let search = object.shared();
        self.waiting.edit(|waiting| {
            if waiting.ids.insert(id) {
                waiting.rota.add(search, (id, object));
            }
        });
        Ok(())
    }

    /// Whether every search is done. Handlers run within the budget, and may add searches.
    fn advance(&self, mut budget: Budget) -> bool {
        let _alive = self.to_gd();
        while let Some(done) = self.waiting.edit(|waiting| {
            let (id, done) = waiting.rota.advance(&mut budget)?;
            waiting.ids.remove(&id);
            Some(done)
        }) {
            done.after_callers_work();
        }
        self.waiting.read(|waiting| waiting.rota.count() == 0)
    }
}
