//! How long something takes, as a scenario writes it: `30secs` or `exponential(30secs)`.

use std::f64::consts::TAU;
use std::str::FromStr;

use super::{Duration, Rng};

/// With a larger sigma, a lognormal's draws would be all zero or all beyond any run.
const MAX_SIGMA: f64 = 10.0;

/// How long something takes. It is either always the same, or drawn afresh each time.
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
    /// `sigma` is the standard deviation of the duration's logarithm.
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
    /// What the draws come to on average.
    pub fn mean(self) -> Duration {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean,
            Self::Uniform { shortest, longest } => shortest.scaled(0.5) + longest.scaled(0.5),
            Self::LogNormal { median, sigma } => median.scaled(libm::exp(sigma * sigma / 2.0)),
        }
    }

    /// A duration that at least 99 draws in 100 do not exceed.
    pub fn rarely_exceeded(self) -> Duration {
        // The 99th percentile of the standard normal distribution.
        const NORMAL_P99: f64 = 2.3264;
        match self {
            Self::Fixed(duration) => duration,
            Self::Uniform { longest, .. } => longest,
            Self::Exponential { mean } => mean.scaled(libm::log(100.0)),
            Self::LogNormal { median, sigma } => median.scaled(libm::exp(sigma * NORMAL_P99)),
        }
    }

    pub fn draw(self, rng: &mut Rng) -> Duration {
        match self {
            Self::Fixed(duration) => duration,
            Self::Uniform { shortest, longest } => {
                let spread = Duration::from_nanos(longest.nanos() - shortest.nanos());
                shortest + rng.up_to(spread)
            }
            Self::Exponential { mean } => mean.scaled(rng.exponential()),
            Self::LogNormal { median, sigma } => {
                // The Box-Muller transform makes a standard normal draw of two uniform ones.
                let radius = libm::sqrt(2.0 * rng.exponential());
                let normal = radius * libm::cos(TAU * rng.fraction());
                median.scaled(libm::exp(sigma * normal))
            }
        }
    }
}

impl FromStr for Distribution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lowercase = text.trim().to_lowercase();
        if lowercase == "forever" {
            return Ok(Self::Fixed(Duration::FOREVER));
        }
        let call = lowercase
            .strip_suffix(')')
            .and_then(|call| call.split_once('('));
        let Some((name, arguments)) = call else {
            return Ok(Self::Fixed(text.parse()?));
        };
        let arguments: Vec<&str> = arguments.split(',').map(str::trim).collect();
        match (name.trim(), arguments.as_slice()) {
            ("exponential", [mean]) => Ok(Self::Exponential {
                mean: mean.parse()?,
            }),
            ("uniform", [shortest, longest]) => {
                let shortest = shortest.parse()?;
                let longest = longest.parse()?;
                if shortest > longest {
                    return Err(format!("`{text}` must give the shorter duration first."));
                }
                Ok(Self::Uniform { shortest, longest })
            }
            ("lognormal", [median, sigma]) => {
                let Ok(sigma @ 0.0..=MAX_SIGMA) = sigma.parse() else {
                    return Err(format!(
                        "The sigma in `{text}` must be a number from 0 to 10."
                    ));
                };
                Ok(Self::LogNormal {
                    median: median.parse()?,
                    sigma,
                })
            }
            _ => Err(format!(
                "`{text}` is not a distribution. Write exponential(30secs), \
                 uniform(10secs, 50secs) or lognormal(30secs, 0.5)."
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
