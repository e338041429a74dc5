//! Keeps the [`AgentCosts`] of the kinds of agent that use a map, within a limit on memory.
//!
//! Kinds that differ only in link costs, or in finite costs of terrain, layers and thin walls, have
//! the same steps. They share the costs of a *base* kind, which has those steps and the map's own
//! weights.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{AgentCosts, MapRef};
use crate::Tables;
use crate::agent::{CostProfile, MoveRules};
use crate::base::bits::set_bits;

/// The cache may use this much memory, or [`MAX_BYTES_PER_CELL`] if that is more.
const MAX_BYTES: usize = 128 << 20;
const MAX_BYTES_PER_CELL: usize = 48;
/// The limit for tiles that are derived from a base kind. They are quick to make again.
const MAX_DERIVED_BYTES: usize = 16 << 20;
/// The limits are checked each time that this much has been allocated.
const CHECK_EVERY_BYTES: usize = 1 << 20;

/// The cache of one map. All states of the map share it.
#[derive(Clone, Default)]
pub(crate) struct AgentCostsCache(Arc<Mutex<Kinds>>);

#[derive(Default)]
struct Kinds {
    by_hash: BTreeMap<u64, Kind>,
    /// The last kind that was asked for, so that it need not be hashed again.
    last_asked: Option<Key>,
    clock: u64,
    /// The bytes that have been allocated since the last check.
    growth: Arc<AtomicUsize>,
}

#[derive(Clone)]
struct Key {
    hash: u64,
    rules: MoveRules,
}

struct Kind {
    latest: Arc<AgentCosts>,
    /// The costs for earlier states that a field or a search still holds. Asking for one of those
    /// states leaves `latest` alone.
    earlier: Vec<Weak<AgentCosts>>,
    base: Option<Key>,
    last_used: u64,
}

impl Key {
    fn new(rules: MoveRules) -> Self {
        let profile = rules.profile();
        let mut hasher = crc32fast::Hasher::new();
        let terrain: [f32; 256] = std::array::from_fn(|kind| profile.terrain_cost(kind as u8));
        let modes: [u8; 256] = std::array::from_fn(|kind| profile.travel_mode(kind as u8));
        let layers: [f32; 32] = std::array::from_fn(|layer| profile.layer_cost(1 << layer));
        hasher.update(bytemuck::bytes_of(&terrain));
        hasher.update(&modes);
        hasher.update(bytemuck::bytes_of(&layers));
        hasher.update(bytemuck::bytes_of(&[profile.wall_cost.into(), profile.crossing_cost]));
        hasher.update(bytemuck::bytes_of(&[profile.stopping_layers, profile.pass_through_layers]));
        hasher.update(bytemuck::bytes_of(&[
            profile.solid_cost,
            profile.max_climb,
            profile.max_drop,
        ]));
        hasher.update(bytemuck::bytes_of(&[*profile.edge_costs(), profile.link_costs]));
        let body = u64::from(u16::from_le_bytes(profile.footprint)) << 8
            | u64::from(profile.wall_distance);
        Self { hash: body << 32 | u64::from(hasher.finalize()), rules }
    }

    /// The base kind, unless this kind is its own base.
    fn base(&self) -> Option<Self> {
        let mut base = self.rules.profile().clone();
        base.set_layer_cost(base.costly_layers(), 0.0);
        base.clear_pass_through_layers();
        base.link_costs.fill(1.0);
        set_bits(base.costly_edges().into()).for_each(|kind| base.set_edge_cost(kind, 1.0));
        for terrain in 0..=u8::MAX {
            if ![1.0, f32::INFINITY].contains(&base.terrain_cost(terrain)) {
                base.set_terrain_cost(terrain, 1.0);
            }
        }
        (base != *self.rules.profile()).then(|| Self::new(MoveRules::of(base)))
    }
}

fn is_same(a: &CostProfile, b: &CostProfile) -> bool {
    std::ptr::eq(a, b) || a == b
}

impl AgentCostsCache {
    pub fn get(&self, map: MapRef, rules: &MoveRules, tables: Option<&Tables>) -> Arc<AgentCosts> {
        let mut kinds = self.0.lock();
        let last = kinds.last_asked.take();
        let last = last.filter(|last| std::ptr::eq(last.rules.profile(), rules.profile()));
        let key = last.unwrap_or_else(|| Key::new(rules.bare()));
        kinds.clock += 1;
        let costs = kinds.get(map, &key, Some(tables));
        kinds.last_asked = Some(key);
        if kinds.growth.load(Relaxed) >= CHECK_EVERY_BYTES {
            kinds.growth.store(0, Relaxed);
            let cells = map.plain.grid.size().area();
            kinds.trim(MAX_BYTES.max(cells.saturating_mul(MAX_BYTES_PER_CELL)));
        }
        costs
    }
}

impl Kinds {
    /// `tables` is `None` if the caller does not care which baked data the costs have.
    fn get(&mut self, map: MapRef, key: &Key, tables: Option<Option<&Tables>>) -> Arc<AgentCosts> {
        let (clock, profile) = (self.clock, key.rules.profile());
        let fits = |costs: &AgentCosts| {
            costs.is_for(map) && tables.is_none_or(|tables| costs.has_tables(tables))
        };
        let is_own = |kind: &Kind| is_same(kind.latest.profile(), profile);
        if let Some(kind) = self.by_hash.get_mut(&key.hash).filter(|kind| is_own(kind)) {
            if fits(&kind.latest) && !kind.latest.has_lost_base() {
                kind.last_used = clock;
                let (costs, base) = (kind.latest.clone(), kind.base.as_ref().map(|base| base.hash));
                if let Some(base) = base.and_then(|hash| self.by_hash.get_mut(&hash)) {
                    base.last_used = clock;
                }
                return costs;
            }
            if let Some(costs) = kind.earlier.iter().filter_map(Weak::upgrade).find(|it| fits(it)) {
                return costs;
            }
        }
        let (old, mut earlier, base) = match self.by_hash.remove(&key.hash).filter(is_own) {
            Some(kind) => (Some(kind.latest), kind.earlier, kind.base),
            None => (None, Vec::new(), key.base()),
        };
        let base_costs = base.as_ref().map(|base| self.get(map, base, None));
        let tables = tables.unwrap_or_else(|| old.as_ref()?.tables());
        let latest = Arc::new(match &base_costs {
            Some(base) => AgentCosts::derived(base, &key.rules, tables, old.as_deref()),
            None => AgentCosts::base(map, &key.rules, tables, old.as_deref(), &self.growth),
        });
        earlier.extend(old.map(|old| Arc::downgrade(&old)));
        earlier.retain(|costs| costs.strong_count() > 0);
        let kind = Kind { latest: latest.clone(), earlier, base, last_used: clock };
        self.by_hash.insert(key.hash, kind);
        latest
    }

    /// Frees the derived tiles, and then the whole kinds, that were used longest ago. The kind that
    /// was asked for last and its base are always kept.
    fn trim(&mut self, max_bytes: usize) {
        let mut kinds: Vec<_> = self.by_hash.values_mut().collect();
        kinds.sort_unstable_by_key(|kind| std::cmp::Reverse(kind.last_used));
        let (mut bytes, mut derived_bytes, mut oldest_kept) = (0, 0, 0);
        for kind in kinds {
            let is_idle = kind.last_used < self.clock;
            if kind.base.is_some() && is_idle {
                let tile_bytes = kind.latest.tile_bytes();
                derived_bytes += tile_bytes;
                if derived_bytes > MAX_DERIVED_BYTES && tile_bytes > 0 {
                    kind.latest = Arc::new(kind.latest.without_tiles());
                }
            }
            bytes += kind.latest.bytes();
            if bytes > max_bytes && is_idle {
                oldest_kept = kind.last_used + 1;
                break;
            }
        }
        self.by_hash.retain(|_, kind| kind.last_used >= oldest_kept);
    }
}
