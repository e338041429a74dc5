//! The members of a field for turn-based monsters: sums of fields, and steps around other units.

use std::collections::HashSet;

use fast_grid::{Field, Place};
use godot::prelude::*;

use super::{FieldState, create, keyed, state_of};
use crate::classes::common::task::{self, Task};
use crate::ffi::{Api, Class, Static};
use crate::support::cells::CellId;
use crate::support::convert;
use crate::support::error::{Error, Result};

pub(super) fn register<C: Class<Base = RefCounted, State = FieldState>, I: CellId>(api: &Api<C>) {
    Api::<Static<C>>::new()
        .timed(1)
        .method("combine(fields)", |(): &(), fields| combine::<C>(&fields));
    api.getter("get_next_free_cell(cell, occupied)", next_free_cell::<I>);
}

fn combine<C: Class<Base = RefCounted, State = FieldState>>(
    fields: &Variant,
) -> Result<Option<Gd<C>>> {
    let expected =
        "a Dictionary from fields to weights, or an Array of fields, with at least one field";
    let (parts, weights) = keyed("fields", fields, expected)?;
    let parts = convert::elements("fields", "field of this class", &parts, state_of::<C>)?;
    let weights = match weights {
        Some(weights) => convert::elements("fields.values()", "float", &weights, convert::number)?,
        None => vec![1.0; parts.len()],
    };
    let mut parts = parts.iter().zip(weights);
    let (first, weight) =
        parts.next().ok_or_else(|| Error::bad_value("fields", fields, expected))?;
    let mut sum = first.with(|field| field.weighted(weight))?;
    parts.try_for_each(|(part, weight)| part.with(|field| sum.add_weighted(field, weight)))?;
    Ok(Some(task::already_done(create::<C>(sum, first.source.clone()))))
}

/// `occupied` is a mask of layers, an array of cells, or a dictionary whose keys are cells.
fn next_free_cell<I: CellId>(this: &FieldState, cell: I, occupied: Variant) -> Result<I> {
    let find = |is_occupied: &dyn Fn(Place) -> bool| {
        let next =
            this.with(|field: &mut Field| field.next_free_place(cell.place(), is_occupied))?;
        Ok(next.map_or(cell, I::of))
    };
    match occupied.get_type() {
        VariantType::INT => {
            let (mask, world) = (convert::layers(occupied.to())?, this.source.world());
            let layers = |place: Place| world.floor(place.floor)?.layers(place.cell);
            find(&|place| layers(place).is_ok_and(|layers| layers & mask != 0))
        }
        VariantType::DICTIONARY => {
            let cells: AnyDictionary = occupied.to();
            find(&|place| cells.contains_key(&I::of(place).to_variant()))
        }
        VariantType::ARRAY => {
            let cells: HashSet<_> =
                convert::places::<I>("occupied", &occupied.to())?.into_iter().collect();
            find(&|place| cells.contains(&place))
        }
        _ => {
            let expected =
                "a mask of layers, an Array of cells, or a Dictionary whose keys are cells";
            Err(Error::bad_value("occupied", &occupied, expected))
        }
    }
}
