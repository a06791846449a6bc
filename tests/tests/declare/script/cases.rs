//! Scripts that are compiled twice: lowered by `#[script]`, and as rustc's own futures.
//!
//! `roll` draws a seeded number, `note` logs a value, and `pause(cx, n)` gives `n` after `n` ticks.

// These forms are among the ones under test.
#![allow(clippy::needless_late_init, clippy::vec_init_then_push)]

scripts! {
    cases {
        async fn straight_line_code_keeps_its_locals(cx) -> u32 {
            let (a, mut b) = (roll(cx, 9), roll(cx, 9));
            let name = format!("n{a}");
            b += pause(cx, 1).await;
            pause(cx, 0).await;
            note(cx, name);
            let late;
            pause(cx, 2).await;
            late = a * b;
            pause(cx, 1).await;
            late
        }

        async fn branches_await(cx) -> u32 {
            let kept = roll(cx, 50);
            if roll(cx, 2) == 0 {
                pause(cx, 1).await;
                note(cx, "then");
            } else if any(cx).await > 1 {
                note(cx, "else if");
            } else {
                pause(cx, 2).await;
            }
            if let Some(found) = maybe(cx).await {
                pause(cx, 1).await;
                note(cx, found);
            }
            let small = if roll(cx, 2) == 0 { 250u8 } else { any(cx).await; 251 };
            note(cx, small.wrapping_add(9));
            let nothing = if roll(cx, 2) == 0 { any(cx).await; None } else { Some(kept) };
            nothing.map_or(7, |it| it.pow(2))
        }

        async fn let_chains_stop_at_the_first_miss(cx) -> u32 {
            let result = if let Some(a) = maybe(cx).await
                && roll(cx, 3) > 0
                && let Some(b) = maybe(cx).await
                && a <= b + any(cx).await
            {
                pause(cx, 1).await;
                a + b
            } else {
                any(cx).await + 100
            };
            while let Some(a) = maybe(cx).await && let Some(b) = maybe(cx).await {
                if a == b && any(cx).await == 0 { continue } else if a > b { break }
                note(cx, (a, b));
            }
            result
        }

        async fn conditions_short_circuit(cx) -> bool {
            let either = any(cx).await == 0 || any(cx).await == 1;
            either && (roll(cx, 2) == 0 || !(any(cx).await > 0 && any(cx).await > 0))
        }

        async fn matches_await_in_scrutinee_and_arms(cx) -> u32 {
            match (any(cx).await, maybe(cx).await) {
                (0, Some(n)) | (n @ 1, None) => pause(cx, 1).await + n,
                (a, Some(b)) if a > b => {
                    pause(cx, a).await;
                    match b {
                        0 => return any(cx).await,
                        _ => a - b,
                    }
                }
                (_, None) => 40,
                (a, _) => a,
            }
        }

        async fn let_else_awaits_on_both_sides(cx) -> u32 {
            let list = vec![roll(cx, 5)];
            let twice = |n: u32| n * 2;
            let Some(first) = Some(roll(cx, 3)).filter(|&n| n > 0) else {
                drop(list);
                pause(cx, 1).await;
                return 99;
            };
            let first = twice(first);
            let Some(second) = maybe(cx).await else { return first };
            first + second + list[0]
        }

        async fn every_loop_awaits(cx) -> u32 {
            let mut total = 0;
            while total < 4 {
                total += 1 + any(cx).await;
            }
            while any(cx).await > 0 {
                total += 1;
            }
            let mut stack = vec![1, 2, 0];
            while let Some(top) = stack.pop() {
                total += pause(cx, top).await;
            }
            let last = loop {
                let draw = any(cx).await;
                match draw {
                    0 => break total,
                    1 => continue,
                    _ => note(cx, draw),
                }
            };
            total + last
        }

        async fn for_goes_over_ranges(cx) -> () {
            for step in 0..roll(cx, 4) {
                pause(cx, 1).await;
                note(cx, step);
            }
            for step in 253..=u8::MAX {
                any(cx).await;
                note(cx, step);
            }
            for step in 2..=roll(cx, 4) {
                note(cx, step);
                pause(cx, 1).await;
            }
            for step in (0..any(cx).await).rev() {
                for letter in ('a'..='c').rev() {
                    pause(cx, step).await;
                    note(cx, letter);
                }
            }
            for step in 5u32.. {
                if any(cx).await == 0 {
                    note(cx, step);
                    break;
                }
            }
            for step in 0..any(cx).await {
                note(cx, step);
            }
        }

        async fn for_goes_over_collections(cx) -> () {
            for (delay, label) in [(1, 'x'), (0, 'y'), (2, 'z')] {
                pause(cx, delay).await;
                note(cx, label);
            }
            let words: Vec<_> = (0..roll(cx, 4)).map(|n| format!("w{n}")).collect();
            for mut word in words.clone() {
                word.push('!');
                any(cx).await;
                note(cx, word);
            }
            for (place, word) in words.into_iter().enumerate().collect::<BTreeMap<_, _>>() {
                any(cx).await;
                note(cx, (place, word));
            }
        }

        async fn labels_break_and_continue_with_values(cx) -> u32 {
            let found = 'search: {
                'rows: for row in 0..4u32 {
                    let mut column = 0;
                    let width = 'columns: loop {
                        column += 1;
                        for _ in 0..2 {
                            match roll(cx, 12) {
                                0 => continue 'rows,
                                1 => break 'rows,
                                2 => break 'search row * 10 + column,
                                3 => continue,
                                4 => break,
                                _ => {}
                            }
                        }
                        match any(cx).await {
                            0 => break 'columns column + any(cx).await,
                            1 => continue 'columns,
                            _ => note(cx, column),
                        }
                    };
                    note(cx, width);
                }
                any(cx).await
            };
            found + 1
        }

        async fn question_marks_return_early(cx) -> Result<u32, String> {
            let first = maybe(cx).await.ok_or("no first")?;
            let second = halve(cx, first).await.ok_or_else(|| format!("{first} is odd"))?;
            if second == 0 {
                return Err("zero".into());
            }
            Ok(second + checked(cx).await? + first)
        }

        async fn shadowed_names_come_back(cx) -> u32 {
            let x = roll(cx, 9);
            let x = x + any(cx).await;
            let width = 6;
            {
                let (x, width) = (format!("inner {x}"), 'w');
                pause(cx, 1).await;
                note(cx, (x, width));
            }
            for _ in 0..2 {
                note(cx, format!("{x:>width$} {}", x + 1));
                let Point { x, y } = Point { x, y: 1 };
                let maybe = maybe(cx).await;
                if let Some(x) = maybe {
                    any(cx).await;
                    note(cx, x);
                }
                any(cx).await;
                note(cx, (x + y, maybe));
            }
            assert!(matches!(Some(1), Some(x) if x == 1), "{x}");
            [x; 2].map(|x| x + 1)[0] + vec![x; 2][1]
        }

        async fn macros_and_closures_name_locals(cx) -> String {
            let (shown, captured, unused_later) = (roll(cx, 9), roll(cx, 9), std::rc::Rc::new(1));
            let mut counted = *unused_later;
            pause(cx, 1).await;
            let mut count = |by| counted += by + captured;
            count(2);
            pause(cx, 1).await;
            format!("{shown} {{unused_later}} {unused_later}", unused_later = counted)
        }

        async fn moved_locals_can_be_refilled(cx) -> f32 {
            let mut list = vec![1.0f32];
            let mut scale = 2.0f32;
            note(cx, scale);
            for _ in 0..2 {
                note(cx, list);
                any(cx).await;
                list = Vec::new();
                list.push(4.0);
            }
            scale = 9.0;
            let mut later = Vec::new();
            pause(cx, 1).await;
            later.push(scale.sqrt());
            list[0] + later[0]
        }

        async fn operands_are_evaluated_in_order(cx) -> u32 {
            let mut n = roll(cx, 5);
            let triple = (roll(cx, 9), any(cx).await, [roll(cx, 9), any(cx).await, roll(cx, 9)]);
            note(cx, triple);
            let sum = n + { n += 10; any(cx).await } + n;
            let same = n == { n += 1; any(cx).await + 10 };
            let mut list = vec![0, 0, 0];
            list.push(any(cx).await);
            list[any(cx).await as usize] = roll(cx, 9);
            list[roll(cx, 3) as usize] += any(cx).await;
            let point = Point { y: roll(cx, 9), x: any(cx).await };
            let text = concat(&format!("{}", roll(cx, 9)), &list, any(cx).await);
            let ticks = any(cx).await;
            note(cx, (n, same, point.x, point.y, text));
            roll(cx, 9).max(any(cx).await) * (sum + pause(cx, ticks).await)
        }

        async fn a_place_before_an_await_is_not_copied(cx) -> [(u32, u32); 3] {
            let mut pairs = [(0, 0); 3];
            pairs[roll(cx, 3) as usize].1.clone_from(&any(cx).await);
            u32::clone_from(&mut pairs[roll(cx, 3) as usize].0, &any(cx).await);
            pairs
        }

        async fn the_first_wait_wins_a_race_or_a_tie(cx) -> u32 {
            let (a, b, c) = (roll(cx, 3), roll(cx, 3), roll(cx, 3));
            let winner = pause(cx, a).or(pause(cx, b)).or(pause(cx, c)).await;
            pause(cx, 1).await;
            match winner {
                Either::First(Either::First(n)) => n,
                Either::First(Either::Second(n)) => 10 + n,
                Either::Second(n) => 20 + n,
            }
        }

        async fn helpers_nest_and_race(cx) -> u32 {
            let limit = roll(cx, 9);
            let mut total = 0;
            for round in 1..=2 {
                match volley(cx, round, Point { x: 1, y: 2 }).or(pause(cx, limit)).await {
                    Either::First(shots) => total += shots,
                    Either::Second(_) => note(cx, "too slow"),
                }
            }
            let _ = volley(cx, 2, Point { x: 3, y: 4 }).or(checked(cx)).await;
            total
        }

        async fn items_in_the_body_stay_in_scope(cx) -> u32 {
            const BONUS: u32 = 3;
            let first = double(any(cx).await);
            fn double(n: u32) -> u32 { n * 2 }
            {
                use std::cmp::max as larger;
                pause(cx, 1).await;
                larger(double(first), BONUS)
            }
        }

        async fn a_local_macro_reads_the_variables_where_it_is_defined(cx) -> u32 {
            let d = roll(cx, 9);
            macro_rules! first { () => { d } }
            macro_rules! others { () => { (Point { x: d, y: later!() }.y, format!("{d}")) } }
            let d = d + 10;
            let x = roll(cx, 9);
            macro_rules! later { () => { Point { x, y: d }.x + d } }
            let x = x + 100;
            any(cx).await;
            note(cx, others!());
            any(cx).await;
            first!() * 1000 + d + x
        }

        async fn a_local_macro_sees_no_later_variable_and_keeps_its_own(cx) -> u32 {
            let own = std::rc::Rc::new(1);
            note(cx, own);
            macro_rules! joined { () => {{ let own = 2; concat("a", &[], own) }} }
            let concat = roll(cx, 9);
            {
                note(cx, joined!());
                any(cx).await;
                note(cx, joined!());
                macro_rules! joined { () => { "b" } }
                note(cx, joined!());
            }
            concat
        }

        async fn code_that_is_switched_off_does_nothing(cx) -> u32 {
            let (shadowed, mut assigned, skipped) = (roll(cx, 9), roll(cx, 9), roll(cx, 9));
            let (either, in_arm);
            assigned += 1;
            #[cfg(any())]
            let absent = 1;
            any(cx).await;
            #[cfg(any())]
            let shadowed = absent;
            #[cfg(any())]
            { assigned = 100; either = 1; }
            #[cfg(not(any()))]
            { either = 2; }
            match shadowed {
                #[cfg(any())]
                0 => {}
                _ => in_arm = 3,
            }
            #[cfg(any())]
            return 0;
            #[cfg(any())]
            panic!();
            for _ in 0..2 {
                let kept = roll(cx, 9);
                any(cx).await;
                #[cfg(any())]
                continue;
                note(cx, kept);
            }
            shadowed + assigned + skipped + either + in_arm
        }

        async fn operands_that_are_switched_off_are_not_evaluated(cx) -> u32 {
            let point = Point {
                #[cfg(any())]
                x: roll(cx, 5),
                #[cfg(test)]
                x: roll(cx, 9),
                y: any(cx).await,
            };
            let list = [#[cfg(any())] roll(cx, 9), #[cfg(test)] roll(cx, 9), any(cx).await];
            note(cx, list);
            point.x + point.y
        }

        async fn unreachable_awaits_are_harmless(cx) -> u32 {
            loop {
                if any(cx).await == 0 {
                    return 1;
                }
            }
            #[allow(unreachable_code)]
            pause(cx, 1).await
        }
    }

    helpers {
        async fn any(cx) -> u32 {
            let ticks = roll(cx, 3);
            note(cx, ("any", ticks));
            pause(cx, ticks).await
        }

        async fn maybe(cx) -> Option<u32> {
            let value = any(cx).await;
            (roll(cx, 4) > 0).then_some(value)
        }

        async fn halve(cx, n: u32) -> Option<u32> {
            let extra = maybe(cx).await?;
            n.is_multiple_of(2).then_some(n / 2 + extra)
        }

        async fn checked(cx) -> Result<u32, String> {
            Ok(maybe(cx).await.ok_or("nothing")?)
        }

        async fn volley(cx, shots: u32, at: Point) -> u32 {
            for shot in 0..shots {
                any(cx).await;
                note(cx, (shot, at.x, at.y));
            }
            shots
        }
    }
}
