//! `to_side_view()`, which builds the moves of a platformer.

use fast_grid::SideView;
use godot::prelude::*;

use super::{FastGridMap, This};
use crate::ffi::{Api, ScriptEnum};
use crate::support::convert::{terrain, within};
use crate::support::error::{Result, not_negative};
use crate::support::options::Options;

/// The kinds of the moves in a side view. Any other number up to 31 is a valid kind too.
#[derive(Clone, Copy, PartialEq)]
struct LinkKind(u8);

impl ScriptEnum for LinkKind {
    const NAME: &str = "LinkKind";
    const VALUES: &[(Self, &str)] = &[
        (Self(0), "LINK_KIND_WALK"),
        (Self(SideView::FALL), "LINK_KIND_FALL"),
        (Self(SideView::LADDER), "LINK_KIND_LADDER"),
        (Self(SideView::JUMP), "LINK_KIND_JUMP"),
    ];
}

pub(super) fn register(api: &Api<FastGridMap>) {
    api.enumeration::<LinkKind>();
    api.getter_with(
        "to_side_view(options)",
        |this: &This, options: Variant| -> Result<Option<Gd<FastGridMap>>> {
            Ok(Some(FastGridMap::from_core(
                this.cells.snapshot().to_side_view(settings(&options)?)?,
            )))
        },
        &[Variant::nil()],
    );
}

fn settings(options: &Variant) -> Result<SideView> {
    const NONE: i64 = -1;
    let (mut options, mut settings) = (Options::new(options)?, SideView::default());
    let mut read = |name, mut value: i64| options.read(name, &mut value).map(|()| value);
    for (name, length, least) in [
        ("jump_height", &mut settings.jump_height, 0),
        ("jump_reach", &mut settings.jump_reach, 0),
        ("unit_height", &mut settings.unit_height, 1),
    ] {
        *length = within(name, read(name, (*length).into())?, least..=SideView::MAX_LENGTH)?;
    }
    let max_fall = not_negative("max_fall", read("max_fall", settings.max_fall.into())?)?;
    settings.max_fall = max_fall.try_into().unwrap_or(u32::MAX);
    for (name, slot) in [
        ("ladder_terrain", &mut settings.ladder_terrain),
        ("platform_terrain", &mut settings.platform_terrain),
    ] {
        *slot = Some(read(name, NONE)?).filter(|&kind| kind != NONE).map(terrain).transpose()?;
    }
    options.finish().map(|()| settings)
}
