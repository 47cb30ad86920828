//! Times I(β) to 128 bits. Prints one JSON line for each β on the command line.

use std::hint::black_box;
use std::time::Instant;

use orthant::budget::Budget;
use orthant::number::parse_rational;
use orthant::quadrature::Well;

const REPEATS: usize = 50;

fn main() -> anyhow::Result<()> {
    let mut depths: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if depths.is_empty() {
        depths = ["1", "151", "1e4", "1e7", "1e12", "1e300"].map(String::from).into();
    }
    for text in depths {
        let beta = parse_rational(&text)?;
        let mass = || Well::new(&beta).integrate(0, 128, &Budget::unlimited());
        let mut seconds = Vec::new();
        for _ in 0..REPEATS {
            let start = Instant::now();
            black_box(mass()?.log_mass.exp());
            seconds.push(start.elapsed().as_secs_f64());
        }
        seconds.sort_by(f64::total_cmp);
        let (seconds, integral) = (seconds[REPEATS / 2], mass()?.log_mass.exp());
        println!("{}", serde_json::json!({"beta": text, "seconds": seconds, "integral": integral}));
    }
    Ok(())
}
