fn main() {
    let _ = prowess::tag!("Status.Stunned");
}
