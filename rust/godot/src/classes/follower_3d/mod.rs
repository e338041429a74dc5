//! `FastGridFollower3D`: a follower that moves a `Node3D`.

pub fn register() {}
