//! The methods that add, edit and read the links of a map or a world.

use fast_grid::Link;
use godot::prelude::*;

use crate::classes::common::map_or_world::MapOrWorld;
use crate::ffi::Api;
use crate::support::cells::CellId;
use crate::support::convert::within;
use crate::support::error::Result;

/// Checks the kind of a link or of a thin wall.
pub fn kind(number: i64) -> Result<u8> {
    within("kind", number, 0..=31)
}

pub fn register<S: MapOrWorld>(api: &Api<S::Class>) {
    let add = |this: &S, from: S::CellId, to: S::CellId, cost, one_way| {
        let mut link = Link::new(from.place(), to.place(), cost);
        link.is_one_way = one_way;
        this.add_link(link)
    };
    api.method_with("add_link(from, to, cost, one_way)", add, vslice![false]);
    api.method("remove_link(id)", |this: &S, id| this.edit_links(|links| links.remove(id)));
    api.method_with(
        "set_link_enabled(id, enabled)",
        |this: &S, id, enabled| this.edit_links(|links| links.set_enabled(id, enabled)),
        vslice![true],
    );
    api.method("set_link_cost(id, cost)", |this: &S, id, cost| {
        this.edit_links(|links| links.set_cost(id, cost))
    });
    api.method("set_link_kind(id, kind)", |this: &S, id, number| -> Result<()> {
        let kind = kind(number)?;
        Ok(this.edit_links(|links| links.set_kind(id, kind))?)
    });
    api.getter("get_link_kind(id)", |this: &S, id| {
        this.links().get(id).map(|link| i64::from(link.kind))
    });
    api.getter("has_link(id)", |this: &S, id| this.links().get(id).is_ok());
    api.getter("get_link_ids()", |this: &S| {
        this.links().iter().map(|(id, _)| id as i32).collect::<PackedInt32Array>()
    });
    api.getter("get_link(id)", |this: &S, id| {
        this.links().get(id).map(|link| {
            let mut fields = VarDictionary::new();
            let [from, to] = [link.from, link.to].map(|end| S::CellId::of(end).to_variant());
            let values = [
                from,
                to,
                link.cost.to_variant(),
                link.is_one_way.to_variant(),
                link.is_enabled.to_variant(),
            ];
            for (key, value) in ["from", "to", "cost", "one_way", "enabled"].into_iter().zip(values)
            {
                fields.set(key, &value);
            }
            fields
        })
    });
}
