use super::{Duration, Rng};
use std::str::FromStr;

/// How long something takes: always the same, or drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    Fixed(Duration),
    Uniform {
        shortest: Duration,
        longest: Duration,
    },
    Exponential {
        mean: Duration,
    },
    LogNormal {
        median: Duration,
        sigma: f64,
    },
}

impl Default for Distribution {
    fn default() -> Self {
        Self::Fixed(Duration::ZERO)
    }
}

impl Distribution {
    pub fn draw(self, rng: &mut Rng) -> Duration {
        match self {
            Self::Fixed(duration) => duration,
            Self::Uniform { shortest, longest } => {
                shortest + rng.up_to(Duration::from_nanos(longest.nanos() - shortest.nanos()))
            }
            Self::Exponential { mean } => mean.scaled(rng.exponential()),
            Self::LogNormal { median, sigma } => {
                let radius = libm::sqrt(2.0 * rng.exponential());
                let normal = radius * libm::cos(std::f64::consts::TAU * rng.fraction());
                median.scaled(libm::exp(sigma * normal))
            }
        }
    }
}

impl FromStr for Distribution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        if lower == "forever" {
            return Ok(Self::Fixed(Duration::FOREVER));
        }
        let Some((name, arguments)) = lower
            .strip_suffix(')')
            .and_then(|call| call.split_once('('))
        else {
            return text.parse().map(Self::Fixed);
        };
        match (
            name.trim(),
            &arguments.split(',').map(str::trim).collect::<Vec<_>>()[..],
        ) {
            ("exponential", [mean]) => Ok(Self::Exponential {
                mean: mean.parse()?,
            }),
            ("uniform", [shortest, longest]) => match (shortest.parse()?, longest.parse()?) {
                (shortest, longest) if shortest <= longest => {
                    Ok(Self::Uniform { shortest, longest })
                }
                _ => Err(format!("`{text}` must give the shorter duration first.")),
            },
            ("lognormal", [median, sigma]) => match sigma.parse() {
                Ok(sigma @ 0.0..=10.0) => Ok(Self::LogNormal {
                    median: median.parse()?,
                    sigma,
                }),
                _ => Err(format!(
                    "The sigma in `{text}` must be a number from 0 to 10."
                )),
            },
            _ => Err(format!(
                "`{text}` is not a distribution. Write exponential(30secs), uniform(10secs, 50secs) or lognormal(30secs, 0.5)."
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_have_the_stated_mean() {
        // A lognormal's mean is its median times exp(sigma² / 2).
        for (text, mean) in [
            ("exponential(30s)", 30.0),
            ("uniform(10s, 50s)", 30.0),
            ("lognormal(30s, 0.5)", 33.99),
        ] {
            let distribution: Distribution = text.parse().unwrap();
            let mut rng = Rng::new(1, "test", text);
            let total: f64 = (0..100_000)
                .map(|_| distribution.draw(&mut rng).secs_f64())
                .sum();
            assert!((total / 100_000.0 - mean).abs() < 0.3, "{text}: {total}");
        }
    }
}
