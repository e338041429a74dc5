//! Passes the linker what Apple's systems and Android need of a library.

fn main() {
    let arguments: &[&str] = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Godot signs a library when it exports a game, and the signature needs room in the header.
        // The install name would otherwise be the path that the library was built in.
        Ok("macos") => {
            &["-headerpad_max_install_names", "-install_name,@rpath/libfast_grid.macos.dylib"]
        }
        Ok("ios") => {
            &["-headerpad_max_install_names", "-install_name,@rpath/libfast_grid.ios.dylib"]
        }
        // Android 15 runs on devices with pages of 16 KB, and Google Play requires support for them.
        Ok("android") => &["-z,max-page-size=16384", "-z,common-page-size=16384"],
        _ => &[],
    };
    for argument in arguments {
        println!("cargo::rustc-link-arg-cdylib=-Wl,{argument}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
