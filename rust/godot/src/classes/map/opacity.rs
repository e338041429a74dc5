//! The methods that set which cells block sight.

use super::{Enum, FastGridMap, This};
use crate::ffi::{Api, ScriptEnum};
use crate::support::convert::{cell, region};
use crate::support::error::Result;

type Opacity = Option<bool>;

impl ScriptEnum for Opacity {
    const NAME: &str = "Opacity";
    const VALUES: &[(Self, &str)] = &[
        (None, "OPACITY_AUTO"),
        (Some(true), "OPACITY_OPAQUE"),
        (Some(false), "OPACITY_TRANSPARENT"),
    ];
}

pub(super) fn register(api: &Api<FastGridMap>) {
    api.enumeration::<Opacity>();
    api.method(
        "set_opacity(cell, opacity)",
        |this: &This, at, value: Enum<Opacity>| -> Result<()> {
            this.edit(|map| Ok(map.set_opacity(cell(at), value.get()?)?))
        },
    );
    api.getter("get_opacity(cell)", |this: &This, at| {
        this.read(|map| map.opacity(cell(at))).map(Enum::from)
    });
    api.method(
        "fill_opacity_region(region, opacity)",
        |this: &This, rect, value: Enum<Opacity>| -> Result<()> {
            this.edit(|map| Ok(map.fill_opacity(region(rect), value.get()?)?))
        },
    );
    api.getter("is_opaque(cell)", |this: &This, at| this.read(|map| map.is_opaque(cell(at))));
}
