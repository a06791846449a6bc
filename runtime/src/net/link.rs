//! A bad network in virtual time, for testing abilities under lag and loss.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::random::draw;

/// How a [`Link`] treats the datagrams sent over it. The default is a perfect link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct LinkConditions {
    delay: Duration,
    jitter: Duration,
    loss: f32,
    burst: f32,
    repeat: f32,
    reorder: f32,
    held_for: Duration,
    bandwidth: Option<Bandwidth>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bandwidth {
    bytes_per_second: u32,
    queue: Duration,
}

impl LinkConditions {
    /// Delays each datagram by `delay`, give or take up to `jitter`. Jitter can reorder them.
    pub fn delay(self, delay: Duration, jitter: Duration) -> Self {
        Self { delay, jitter, ..self }
    }

    /// Sets half of this delay and jitter, for each of the two links of a connection.
    pub fn round_trip(self, time: Duration, jitter: Duration) -> Self {
        self.delay(time / 2, jitter / 2)
    }

    /// Loses this share of datagrams, from 0 to 1.
    pub fn loss(self, share: f32) -> Self {
        Self { loss: share, ..self }
    }

    /// Groups the losses into runs of this mean length. Without it, each loss is independent.
    pub fn bursts(self, mean_length: f32) -> Self {
        Self { burst: mean_length, ..self }
    }

    /// Delivers this share of datagrams twice, from 0 to 1. The copy has a delay of its own.
    pub fn repeats(self, share: f32) -> Self {
        Self { repeat: share, ..self }
    }

    /// Holds this share of datagrams, from 0 to 1, back for longer, so that later ones pass them.
    pub fn reordering(self, share: f32, held_for: Duration) -> Self {
        Self { reorder: share, held_for, ..self }
    }

    /// Carries at most this many bytes a second. The rest wait their turn, and a datagram that would
    /// wait for longer than `queue` is dropped, as a router with a full queue drops it.
    pub fn bandwidth(self, bytes_per_second: u32, queue: Duration) -> Self {
        Self { bandwidth: Some(Bandwidth { bytes_per_second, queue }), ..self }
    }

    fn checked(self) -> Result<Self, InvalidConditions> {
        let shares = [self.loss, self.repeat, self.reorder];
        let sound = shares.iter().all(|share| (0.0..=1.0).contains(share))
            && (0.0..f32::INFINITY).contains(&self.burst)
            && self.bandwidth.is_none_or(|limit| limit.bytes_per_second > 0);
        if sound { Ok(self) } else { Err(InvalidConditions) }
    }

    /// The chance of losing a datagram, in the Gilbert model of a link that is either up or down.
    fn chance_of_loss(&self, lost_last: bool) -> f32 {
        // Bursts are never shorter than independent losses would make them.
        let recovery = (1.0 - self.loss).min(1.0 / self.burst.max(1.0));
        if self.loss == 0.0 || self.loss == 1.0 {
            self.loss
        } else if lost_last {
            1.0 - recovery
        } else {
            recovery * self.loss / (1.0 - self.loss)
        }
    }
}

/// A share was outside 0 to 1, a burst length was negative or not finite, or a bandwidth was 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a link's shares must be from 0 to 1, its burst length finite and not negative, and its \
     bandwidth above 0"
)]
#[non_exhaustive]
pub struct InvalidConditions;

/// What a [`Link`] has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkStats {
    /// Datagrams given to the link.
    pub sent: u64,
    /// Their bytes.
    pub bytes_sent: u64,
    /// The length of the longest.
    pub largest: usize,
    /// Datagrams lost by chance.
    pub lost: u64,
    /// Datagrams dropped because the [queue](LinkConditions::bandwidth) was full, or
    /// [`Link::CAPACITY`] was reached.
    pub overflowed: u64,
    /// Extra copies made.
    pub repeated: u64,
    /// Datagrams received, copies included.
    pub delivered: u64,
    /// Datagrams received after one that was sent later.
    pub reordered: u64,
}

/// One direction of a simulated connection. The same seed and calls give the same deliveries.
///
/// It has no clock: each call says what time it is, counted from any start.
#[derive(Clone, Debug)]
pub struct Link {
    seed: u64,
    conditions: LinkConditions,
    lost_last: bool,
    /// When the last byte in the queue leaves it.
    busy_until: Duration,
    /// By arrival, then by the order sent, then by copy.
    in_flight: BTreeMap<(Duration, u64, u64), Vec<u8>>,
    bytes_in_flight: usize,
    newest_delivered: u64,
    stats: LinkStats,
}

impl Link {
    /// The most memory that datagrams on their way may take, in bytes. Past it they are dropped.
    pub const CAPACITY: usize = 16 << 20;

    /// Charged for each datagram besides its bytes, so that empty ones are bounded too.
    const OVERHEAD: usize = 64;

    /// An empty link. Give each link a seed of its own, or they will fail together.
    ///
    /// # Errors
    /// If the conditions hold a number that makes no sense.
    pub fn new(conditions: LinkConditions, seed: u64) -> Result<Self, InvalidConditions> {
        Ok(Self {
            seed,
            conditions: conditions.checked()?,
            lost_last: false,
            busy_until: Duration::ZERO,
            in_flight: BTreeMap::new(),
            bytes_in_flight: 0,
            newest_delivered: 0,
            stats: LinkStats::default(),
        })
    }

    /// Changes the conditions for what is sent from now on.
    ///
    /// # Errors
    /// If they hold a number that makes no sense. The old conditions stay.
    pub fn set_conditions(&mut self, conditions: LinkConditions) -> Result<(), InvalidConditions> {
        self.conditions = conditions.checked()?;
        Ok(())
    }

    /// Sends a datagram.
    pub fn send(&mut self, now: Duration, datagram: &[u8]) {
        let (seed, number) = (self.seed, self.stats.sent);
        // Each condition has a draw of its own, so changing one does not affect the others.
        let roll = |purpose: u64| draw(seed, number * 8 + purpose);
        self.stats.sent += 1;
        self.stats.bytes_sent += datagram.len() as u64;
        self.stats.largest = self.stats.largest.max(datagram.len());

        let Some(departure) = self.enqueue(now, datagram.len()) else {
            self.stats.overflowed += 1;
            return;
        };
        let LinkConditions { delay, jitter, repeat, reorder, held_for, .. } = self.conditions;
        self.lost_last = roll(0) < self.conditions.chance_of_loss(self.lost_last);
        if self.lost_last {
            self.stats.lost += 1;
            return;
        }
        let repeats = u64::from(roll(1) < repeat);
        self.stats.repeated += repeats;
        for copy in 0..=repeats {
            let swing = 2.0 * f64::from(roll(2 + copy)) * jitter.as_nanos() as f64;
            let delay = delay.saturating_add(Duration::from_nanos(swing as u64));
            let held = if roll(4 + copy) < reorder { held_for } else { Duration::ZERO };
            let arrival =
                departure.saturating_add(delay.saturating_sub(jitter)).saturating_add(held);
            let size = datagram.len() + Self::OVERHEAD;
            if self.bytes_in_flight + size > Self::CAPACITY {
                self.stats.overflowed += 1;
            } else {
                self.bytes_in_flight += size;
                self.in_flight.insert((arrival, number, copy), datagram.to_vec());
            }
        }
    }

    /// When a datagram's last byte leaves the queue, or `None` if the queue is full.
    fn enqueue(&mut self, now: Duration, bytes: usize) -> Option<Duration> {
        let Some(Bandwidth { bytes_per_second, queue }) = self.conditions.bandwidth else {
            return Some(now);
        };
        let start = self.busy_until.max(now);
        (start - now <= queue).then(|| {
            self.busy_until =
                start.saturating_add(Duration::from_secs(bytes as u64) / bytes_per_second);
            self.busy_until
        })
    }

    /// The next datagram that has arrived by `now`. Call it until it gives `None`.
    pub fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        let next = self.in_flight.first_entry().filter(|next| next.key().0 <= now)?;
        let ((_, number, _), datagram) = next.remove_entry();
        self.bytes_in_flight -= datagram.len() + Self::OVERHEAD;
        self.stats.delivered += 1;
        self.stats.reordered += u64::from(number < self.newest_delivered);
        self.newest_delivered = self.newest_delivered.max(number);
        Some(datagram)
    }

    /// The counts so far.
    pub fn stats(&self) -> LinkStats {
        self.stats
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: u64 = 40_000;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn perfect() -> LinkConditions {
        LinkConditions::default()
    }

    /// Sends a numbered datagram each millisecond. Gives each delivery's number and delay.
    fn play(seed: u64, conditions: LinkConditions) -> (Vec<(u64, Duration)>, LinkStats) {
        let mut link = Link::new(conditions, seed).unwrap();
        (0..COUNT).for_each(|number| link.send(ms(number), &number.to_le_bytes()));
        let mut deliveries = Vec::new();
        while let Some(&(now, ..)) = link.in_flight.keys().next() {
            let number = u64::from_le_bytes(link.receive(now).unwrap().try_into().unwrap());
            deliveries.push((number, now - ms(number)));
        }
        (deliveries, link.stats())
    }

    #[track_caller]
    fn assert_share(count: u64, of: u64, expected: f64) {
        let share = count as f64 / of as f64;
        assert!((share / expected - 1.0).abs() < 0.15, "{share} is not near {expected}");
    }

    #[test]
    fn a_perfect_link_delivers_everything_at_once_and_in_order() {
        let (deliveries, stats) = play(1, perfect());
        assert!(deliveries.into_iter().eq((0..COUNT).map(|number| (number, Duration::ZERO))));
        assert_eq!((stats.bytes_sent, stats.largest, stats.reordered), (COUNT * 8, 8, 0));
    }

    #[test]
    fn nothing_arrives_before_its_delay() {
        let mut link = Link::new(perfect().round_trip(ms(200), ms(0)), 1).unwrap();
        link.send(ms(5), b"hello");
        assert_eq!(link.receive(ms(104)), None);
        assert_eq!(link.receive(ms(105)).unwrap(), b"hello");
    }

    #[test]
    fn jitter_fills_its_bounds() {
        let (deliveries, stats) = play(2, perfect().delay(ms(100), ms(15)));
        let delays = deliveries.iter().map(|(_, delay)| delay.as_millis());
        assert_eq!((delays.clone().min(), delays.max()), (Some(85), Some(114)));
        assert!(stats.reordered > 0);
    }

    #[test]
    fn loss_has_the_share_and_burst_length_asked_for() {
        for (share, asked, expected) in [(0.05, 4.0, 4.0), (0.2, 0.0, 1.25), (0.9, 2.0, 10.0)] {
            let (deliveries, stats) = play(3, perfect().loss(share).bursts(asked));
            let gaps = deliveries.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
            assert_share(stats.lost, COUNT, share.into());
            assert_share(stats.lost, gaps as u64, expected);
        }
    }

    #[test]
    fn repeats_and_reordering_have_their_shares_and_all_is_counted() {
        let (deliveries, stats) = play(4, perfect().loss(0.01).repeats(0.1).reordering(0.2, ms(9)));
        assert_share(stats.repeated, COUNT, 0.1);
        assert_share(stats.reordered, stats.delivered, 0.2);
        assert_eq!(stats.delivered, stats.sent - stats.lost + stats.repeated);
        assert_eq!(stats.delivered, deliveries.len() as u64);
    }

    #[test]
    fn a_datagram_takes_as_long_as_its_bytes_and_those_before_it() {
        let mut link = Link::new(perfect().delay(ms(5), ms(0)).bandwidth(1000, ms(99)), 1).unwrap();
        for (now, bytes) in [(0, 10), (0, 20), (500, 10)] {
            link.send(ms(now), &vec![0; bytes]);
        }
        let arrivals: Vec<_> = (0..600).filter(|&now| link.receive(ms(now)).is_some()).collect();
        assert_eq!(arrivals, [15, 35, 515]);
    }

    #[test]
    fn a_load_within_the_bandwidth_loses_nothing() {
        let (deliveries, _) = play(1, perfect().bandwidth(8000, ms(0)));
        assert!(deliveries.into_iter().eq((0..COUNT).map(|number| (number, ms(1)))));
    }

    #[test]
    fn a_load_past_the_bandwidth_fills_the_queue_and_the_rest_is_dropped() {
        let (deliveries, stats) = play(1, perfect().bandwidth(2000, ms(100)));
        assert_eq!(deliveries.iter().map(|&(_, delay)| delay).max(), Some(ms(104)));
        assert_eq!(stats.delivered, (COUNT + 100) / 4);
        assert_eq!(
            (stats.overflowed, stats.lost, stats.reordered),
            (COUNT - stats.delivered, 0, 0)
        );
    }

    #[test]
    fn a_datagram_that_is_lost_still_takes_its_bandwidth() {
        let (_, stats) = play(1, perfect().bandwidth(2000, ms(0)).loss(0.5));
        assert_eq!(stats.delivered + stats.lost, COUNT / 4);
        assert_share(stats.lost, COUNT / 4, 0.5);
    }

    #[test]
    fn the_seed_decides_everything() {
        let conditions = perfect().delay(ms(50), ms(20)).loss(0.1).bursts(3.0).repeats(0.1);
        assert_eq!(play(5, conditions), play(5, conditions));
        assert_ne!(play(5, conditions), play(6, conditions));
    }

    #[test]
    fn new_conditions_hold_at_once_and_spare_what_is_in_flight() {
        let mut link = Link::new(perfect().delay(ms(10), ms(0)), 7).unwrap();
        link.send(ms(0), b"before");
        link.set_conditions(perfect().loss(1.0).bursts(100.0)).unwrap();
        link.send(ms(1), b"during");
        link.set_conditions(perfect().bursts(100.0)).unwrap();
        link.send(ms(2), b"after");
        let received: Vec<_> = std::iter::from_fn(|| link.receive(ms(10))).collect();
        assert_eq!(received, [&b"after"[..], b"before"]);
    }

    #[test]
    fn senseless_conditions_are_refused() {
        let mut link = Link::new(perfect(), 8).unwrap();
        for bad in [perfect().loss(1.5), perfect().repeats(f32::NAN), perfect().bursts(-1.0)] {
            assert_eq!(link.set_conditions(bad), Err(InvalidConditions));
        }
        assert_eq!(link.set_conditions(perfect().bandwidth(0, ms(9))), Err(InvalidConditions));
        assert_eq!(link.conditions, perfect());
    }

    #[test]
    fn a_link_that_nobody_reads_stops_growing() {
        let mut link = Link::new(perfect(), 9).unwrap();
        let datagram = vec![0; Link::CAPACITY / 4];
        (0..5).for_each(|_| link.send(ms(0), &datagram));
        assert_eq!(link.stats().overflowed, 2);
        link.receive(ms(0)).unwrap();
        link.send(ms(0), &datagram);
        assert_eq!(link.stats().overflowed, 2);
    }
}
