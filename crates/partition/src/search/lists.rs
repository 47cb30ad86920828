//! Many short lists in one allocation.

#[derive(Clone)]
pub struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts in `items`, and where the last one ends.
    bounds: Vec<u32>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }

    /// Sorts items into `count` lists. Each entry names its item's list.
    pub fn grouped(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // The start of list i is first kept at i + 1, and filling the list moves it to the end.
        let mut bounds = vec![0; count + 2];
        entries.clone().for_each(|(list, _)| bounds[list + 2] += 1);
        (1..bounds.len()).for_each(|i| bounds[i] += bounds[i - 1]);
        let mut items = vec![T::default(); bounds[count + 1] as usize];
        entries.for_each(|(list, item)| {
            items[bounds[list + 1] as usize] = item;
            bounds[list + 1] += 1;
        });
        bounds.pop();
        Self { items, bounds }
    }

    pub fn push(&mut self, list: &[T]) {
        self.items.extend_from_slice(list);
        self.bounds.push(self.items.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The total length of the lists.
    pub fn item_count(&self) -> usize {
        self.items.len()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| self.get(list))
    }
}
