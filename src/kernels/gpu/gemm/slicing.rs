//! Decides whether an f64 product goes by slices, and cuts it into parts whose slices fit a bounded scratch.

use super::tiling::ProductSize;
use crate::tuning::{Choice, PackedDot, Tuning};

/// There is a slice for each modulus of shaders/sliced/moduli.wgsl, and one for the magnitudes.
pub const MODULUS_COUNT: u32 = 15;
pub const SLICES: u32 = MODULUS_COUNT + 1;
/// The terms along k that are summed or skipped together, where the slices do not suffice.
pub const STRETCH: u32 = 16;

/// The most memory for the slices of a, for those of b, and for the remainders of their products.
const MOST_BYTES: u64 = 64 << 20;
/// The real elements on a side of the largest square panel.
const LONGEST_SIDE: u32 = 2048;
/// A shorter piece of k would not repay rebuilding its sums.
const SHORTEST_PIECE: u32 = 256;
/// The real elements of a product for each core, with which its slices fill the GPU.
const ELEMENTS_PER_CORE: u64 = 2048;

/// How residues are kept and multiplied.
pub struct Digits {
    pub per_word: u32,
    /// The most real elements along k whose products have an exact sum that shaders/sliced/remainders.wgsl takes.
    longest_piece: u32,
}

/// As f32, or four to a word for `dot4I8Packed`.
static DIGITS: [Digits; 2] = [Digits { per_word: 1, longest_piece: 1024 }, Digits { per_word: 4, longest_piece: 2048 }];

pub struct Slicing {
    pub digits: &'static Digits,
    /// The real numbers in an element.
    pub parts: u32,
    /// The rows and columns of a *panel*: a block of the product that is done at once.
    pub panel: (u32, u32),
    /// The rows of a and the columns of b that are sliced at once: those of a panel, or of several if k is short.
    pub lines: (u32, u32),
    /// The length of the pieces of k, and how many go at once. That is more than 1 only for a single panel.
    pub piece: u32,
    pub slots: u32,
    /// The matrices of a batch that go at once.
    pub matrices: u32,
}

impl Digits {
    /// The kind to use for a product, if slices are worth their extra passes.
    fn choose(tuning: &Tuning, size: &ProductSize) -> Option<&'static Self> {
        let (ProductSize { shape: (m, n), depth: k, batch_count, .. }, profile) = (*size, &tuning.profile);
        if !size.scalar.is_double() || k == 0 {
            return None;
        }
        let elements = u64::from(m) * u64::from(n) * u64::from(batch_count);
        let pays = m.min(n) >= profile.digits_from_side
            && k >= profile.digits_from_depth
            && elements >= u64::from(profile.digits_from_terms / k);
        let packs = profile.packs_digits != 0 && tuning.packed_dot != PackedDot::Missing;
        let preferred = if pays { 1 + u32::from(packs) } else { 0 };
        DIGITS.get(tuning.choose(Choice::GemmDigits, preferred).checked_sub(1)? as usize)
    }

    /// Of one slice of a line.
    fn words(&self, real_elements: u32) -> u32 {
        real_elements.div_ceil(self.per_word)
    }
}

impl Slicing {
    pub fn choose(tuning: &Tuning, size: &ProductSize) -> Option<Self> {
        let (digits, ProductSize { shape: (m, n), depth, batch_count, .. }) = (Digits::choose(tuning, size)?, *size);
        let parts = 1 + u32::from(size.scalar.is_complex());
        let longest = (digits.longest_piece / parts).min(tuning.longest_run());
        let bytes_of_line = |piece: u32| u64::from(4 * SLICES * digits.words(piece * parts));
        let fitting = 1 << (MOST_BYTES / bytes_of_line(depth.min(longest))).ilog2();
        let side = tuning.choose(Choice::GemmPanel, LONGEST_SIDE).min(fitting);
        // Where one side is short, the other may be longer. It is padded to a word of four remainders.
        let beside = |other: u32| (side * side / other.next_power_of_two().clamp(4, side)).min(fitting);
        let most_lines = beside(1);
        let panel = (m.min(beside(n * parts)), n.min(beside(m) / parts));
        let [height, width] = [panel.0, panel.1 * parts].map(|lines| u64::from(lines.next_multiple_of(4)));
        let room_for = |piece| {
            let bytes = (height.max(width) * bytes_of_line(piece)).max(height * width * u64::from(SLICES));
            (MOST_BYTES / bytes).max(1) as u32
        };

        let to_fill = ELEMENTS_PER_CORE * u64::from(tuning.profile.cores) / (height * width * u64::from(batch_count));
        let fewest = depth.div_ceil(longest);
        let wanted = if to_fill > 1 { (to_fill as u32).min(depth / SHORTEST_PIECE).max(fewest) } else { 1 };
        let wanted = if panel == (m, n) { tuning.choose(Choice::GemmPieces, wanted).min(depth) } else { 1 };
        let most_slots = wanted.min(room_for(depth.div_ceil(wanted).min(longest)));
        let pieces = fewest.next_multiple_of(most_slots);
        let piece = depth.div_ceil(pieces).next_multiple_of(STRETCH).min(depth).min(longest);
        let slots = most_slots.min(depth.div_ceil(piece));
        let matrices = batch_count.min((room_for(piece) / slots).max(1));
        let lines =
            if piece == depth && matrices == 1 { (m.min(most_lines), n.min(most_lines / parts)) } else { panel };
        Some(Self { digits, parts, panel, lines, piece, slots, matrices })
    }

    /// Of one slice of a line, over a piece.
    pub fn words(&self) -> u32 {
        self.digits.words(self.piece * self.parts)
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{ProductSize, Slicing, Tuning};
    use crate::array::Dtype;
    use crate::tuning::Profile;

    fn choose(profile: Profile, side: u32, depth: u32) -> Option<Slicing> {
        let size = ProductSize { scalar: Dtype::F64, shape: (side, side), depth, batch_count: 1, may_split: true };
        Slicing::choose(&Tuning::new(256, profile), &size)
    }

    #[wasm_bindgen_test]
    fn the_profile_decides_whether_and_which_digits_are_used() {
        let per_word = |profile, side| choose(profile, side, side).map(|slicing| slicing.digits.per_word);
        let large = Profile::LARGE_GPU;
        assert_eq!(
            [per_word(large, 64), per_word(large, 256), per_word(Profile::SOFTWARE, 4096)],
            [None, Some(1), None]
        );
        assert_eq!(per_word(Profile { packs_digits: 1, ..large }, 256), Some(4));
    }

    #[wasm_bindgen_test]
    fn only_a_small_product_has_several_pieces_at_once() {
        let slots = |side, depth| choose(Profile::LARGE_GPU, side, depth).map(|slicing| slicing.slots);
        assert!(slots(50, 1_000_000) > Some(16));
        assert_eq!(slots(1000, 1_000_000), Some(1));
    }
}
