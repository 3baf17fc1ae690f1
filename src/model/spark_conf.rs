//! Spark's own spellings of sizes, times and constraints.

use crate::units::text::{number_and_unit, parse_number};
use crate::units::{AttributeValue, Attributes, Duration, Scalar, parse_megabytes};

/// Whole megabytes. To Spark a bare number is bytes.
pub fn parse_size(text: &str) -> Result<Scalar, String> {
    let megabytes = match number_and_unit(text) {
        Some((bytes, unit)) if matches!(&*unit, "" | "b") => {
            (bytes / 1024.0 / 1024.0).min(Scalar::MAX) as u64
        }
        _ => parse_megabytes(text)?.floor(),
    };
    if megabytes == 0 {
        return Err(format!(
            "`{text}` is less than 1 MB. Spark reads a bare number as bytes: write 512m or 8g."
        ));
    }
    Ok(Scalar::whole(megabytes))
}

/// Spark cuts its timeouts to whole seconds.
pub fn whole_seconds(duration: Duration) -> Duration {
    Duration::from_secs(duration.secs_f64() as u64)
}

/// `rack:a,b;ssd:`. Every clause must hold, by any one of its values.
#[derive(Clone, Debug, Default)]
pub struct SparkConstraints(Vec<(String, Vec<String>)>);

impl SparkConstraints {
    pub fn parse(text: &str) -> Result<Self, String> {
        let clauses = text.split(';').map(str::trim).filter(|clause| !clause.is_empty()).map(|clause| {
            let (name, values) = clause.split_once(':').ok_or_else(|| {
                format!("`{clause}` needs a colon. Write `{clause}:` to ask only that the attribute exists.")
            })?;
            Ok((name.into(), values.split(',').filter(|value| !value.is_empty()).map(Into::into).collect()))
        });
        clauses.collect::<Result<_, _>>().map(Self)
    }

    pub fn admit(&self, attributes: &Attributes) -> bool {
        self.0
            .iter()
            .all(|(name, values)| match attributes.get(name) {
                None => false,
                Some(_) if values.is_empty() => true,
                Some(AttributeValue::Text(text)) => values.contains(text),
                Some(AttributeValue::Scalar(own)) => values
                    .iter()
                    .filter_map(|value| parse_number(value))
                    .any(|least| *own >= least),
                Some(AttributeValue::Ranges(_)) => false,
            })
    }
}
