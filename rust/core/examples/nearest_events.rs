//! Times taking events nearest first, on the maps that the benchmark in Godot leaves in a folder.
//! `cargo xtask bench` runs it.

use std::error::Error;
use std::time::Instant;

use fast_grid::{Agent, Event, Events, Field, FloodKind, Map, Origin, Place, World};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give the folder that the benchmark filled")?;
    let mut logs = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        let file = entry?.path();
        if file.extension().is_some_and(|end| end == "bytes") {
            logs.push(events_a_microsecond(Map::from_bytes(&std::fs::read(file)?)?)?.ln());
        }
    }
    if !logs.is_empty() {
        let mean = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
        let worst = logs.into_iter().fold(f64::INFINITY, f64::min).exp();
        println!(
            "The 24 nearest of 2,000 events, tables warm: {mean:.0} million a second, at worst {worst:.0}."
        );
    }
    Ok(())
}

fn events_a_microsecond(map: Map) -> Result<f64, Box<dyn Error>> {
    let (region, agent, mut events) = (map.region(), Agent::default(), Events::default());
    let middle = Place::new(region.width / 2, region.height / 2, 0);
    let world = World::from(map);
    let seed = world.closest_open_place(middle, &agent)?.ok_or("a map has no open cell")?;
    let mut field = Field::new(&world, FloodKind::Outward, &[(seed, 0.0)], f64::INFINITY, &agent)?;
    field.finish()?;
    let (places, mut dice): (Vec<_>, _) = (field.places()?.collect(), fastrand::Rng::with_seed(1));
    let ids =
        (0..2000).map(|_| events.add(&world, Event::new(places[dice.usize(..places.len())], 1.0)));
    let ids: Vec<_> = ids.collect::<Result<_, _>>()?;
    // The first pass builds the tables. Each query takes its own view, as one from Godot does.
    let mut rates = Vec::new();
    for _ in 0..9 {
        let (began, mut taken) = (Instant::now(), 0);
        for &id in &ids {
            taken +=
                events.view(&world, &agent)?.nearest(Origin::Event(id), f64::INFINITY, 24)?.len();
        }
        rates.push(taken as f64 / began.elapsed().as_secs_f64() / 1e6);
    }
    rates.sort_by(f64::total_cmp);
    Ok(rates[rates.len() / 2])
}
