//! Reads arguments that are an array of items, or a dictionary that gives each item a number.

use std::sync::Arc;

use fast_grid::Place;
use godot::prelude::*;

use super::FieldState;
use crate::ffi::{Class, GetState};
use crate::support::cells::CellId;
use crate::support::convert;
use crate::support::error::{Error, Result};

/// Returns the items of an array and no values, or the keys and the values of a dictionary. `expected`
/// describes both forms for the error message.
pub fn keyed(name: &str, value: &Variant, expected: &str) -> Result<(AnyArray, Option<AnyArray>)> {
    if let Ok(items) = value.try_to::<AnyArray>() {
        return Ok((items, None));
    }
    let dictionary: AnyDictionary =
        value.try_to().map_err(|_| Error::bad_value(name, value, expected))?;
    Ok((dictionary.keys_array(), Some(dictionary.values_array())))
}

/// `seeds` is an array of cells, or a dictionary from each cell to its starting cost.
pub fn read_seeds<I: CellId>(seeds: &Variant) -> Result<Vec<(Place, f64)>> {
    let expected = "an Array of cells, or a Dictionary from cells to starting costs";
    let (cells, costs) = keyed("seeds", seeds, expected)?;
    let costs =
        costs.map(|costs| convert::elements("seeds.values()", "float", &costs, convert::number));
    let costs = costs.transpose()?.into_iter().flatten().chain(std::iter::repeat(0.0));
    Ok(convert::places::<I>("seeds", &cells)?.into_iter().zip(costs).collect())
}

/// Returns the state of a field of class `C`, or `None` if the value is anything else.
pub fn state_of<C: Class<State = FieldState>>(value: &Variant) -> Option<Arc<FieldState>> {
    value.try_to::<Gd<C>>().ok().map(|field| field.state())
}
