//! Points, boxes and grids, in ems of the stage's type.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Cells of one size, filled row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub cell_width: f64,
    pub cell_height: f64,
    pub gap: f64,
}

impl Point {
    pub fn distance_to(self, other: Self) -> f64 {
        libm::hypot(self.x - other.x, self.y - other.y)
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self {
            x: (self.x + other.x) / 2.0,
            y: (self.y + other.y) / 2.0,
        }
    }
}

impl Rect {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self {
            x,
            y,
            width: width.max(0.0),
            height: height.max(0.0),
        }
    }

    pub fn around(centre: Point, width: f64, height: f64) -> Self {
        Self::new(
            centre.x - width / 2.0,
            centre.y - height / 2.0,
            width,
            height,
        )
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point {
            x: self.x + self.width / 2.0,
            y: self.y + self.height / 2.0,
        }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..=self.right()).contains(&point.x) && (self.y..=self.bottom()).contains(&point.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

impl Grid {
    /// Divides a box of this size among `count` cells, in this many columns.
    pub fn dividing(width: f64, height: f64, count: usize, columns: usize, gap: f64) -> Self {
        let rows = count.div_ceil(columns).max(1);
        let share = |length: f64, parts: usize| ((length + gap) / parts as f64 - gap).max(0.0);
        Self {
            columns,
            cell_width: share(width, columns),
            cell_height: share(height, rows),
            gap,
        }
    }

    /// Chooses the number of columns that leaves room for the largest cell that is `aspect` times
    /// as wide as it is high.
    pub fn best(width: f64, height: f64, count: usize, aspect: f64, gap: f64) -> Self {
        let grids =
            (1..=count.max(1)).map(|columns| Self::dividing(width, height, count, columns, gap));
        let best = grids.reduce(|best, grid| {
            if grid.scale(aspect) > best.scale(aspect) {
                grid
            } else {
                best
            }
        });
        best.expect("there is at least one column")
    }

    /// The height of the largest box of this aspect that fits in a cell.
    pub fn scale(self, aspect: f64) -> f64 {
        self.cell_height.min(self.cell_width / aspect)
    }

    /// The height that `count` cells take.
    pub fn height_for(self, count: usize) -> f64 {
        let rows = count.div_ceil(self.columns).max(1);
        rows as f64 * (self.cell_height + self.gap) - self.gap
    }

    /// The cell with this index, in a grid whose top left corner is at `origin`.
    pub fn cell(self, index: usize, origin: Point) -> Rect {
        let (row, column) = (index / self.columns, index % self.columns);
        Rect::new(
            origin.x + column as f64 * (self.cell_width + self.gap),
            origin.y + row as f64 * (self.cell_height + self.gap),
            self.cell_width,
            self.cell_height,
        )
    }
}
