//! Asks the processor for memory that will soon be needed, so that several fetches overlap.

const LINE: usize = 64;

#[inline(always)]
fn prefetch_bytes(start: *const u8, size: usize) {
    // The index may lie out of bounds, so any list of bytes reaches any address.
    let origin: &[u8] = &[];
    let first = start.addr().wrapping_sub(origin.as_ptr().addr());
    for offset in (0..size).step_by(LINE) {
        prefetch_index::prefetch_index(origin, first.wrapping_add(offset));
    }
}

/// A value that straddles one more line than it must is left short of that.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    prefetch_bytes(value.cast(), size_of::<T>());
}

/// Only the start of a long list, which the processor then follows by itself.
#[inline(always)]
pub(crate) fn prefetch_list<T>(list: &[T]) {
    const MOST: usize = 8 * LINE;
    let skew = list.as_ptr().addr() % LINE;
    if !list.is_empty() {
        prefetch_bytes(list.as_ptr().cast(), (skew + size_of_val(list)).min(MOST));
    }
}
