//! Tells the targets where Z3 is.

fn main() {
    if let Ok(folder) = std::env::var("DEP_PDT_Z3_LIB_DIR") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
