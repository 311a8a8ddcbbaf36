//! Parallel work on a stream of tasks, with the answers in the order of the tasks.

use std::{io, thread};

use crossbeam::channel::{Receiver, Sender, bounded, unbounded};

use crate::engine::SEARCH_STACK_BYTES;

/// How far each worker may run ahead of one slow task. It also bounds the memory.
const TASKS_AHEAD: usize = 64;

/// Shares `tasks` among `workers`, each on its own thread.
///
/// An answer is given as soon as it and all before it are ready, even while the next task is still
/// awaited. A parallel iterator cannot do that, and a program that drives this one line by line
/// needs it. The threads end when the tasks do, or soon after the answers are dropped.
pub(crate) fn in_order<T, A, W>(
    tasks: impl Iterator<Item = T> + Send + 'static,
    workers: Vec<W>,
) -> io::Result<impl Iterator<Item = A>>
where
    T: Send + 'static,
    A: Send + 'static,
    W: FnMut(T) -> A + Send + 'static,
{
    let (promise, promised) = bounded::<Receiver<A>>(TASKS_AHEAD * workers.len());
    let (offer, offered) = unbounded::<(T, Sender<A>)>();
    for mut work in workers {
        let offered = offered.clone();
        thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(move || {
            offered.iter().try_for_each(|(task, reply)| reply.send(work(task)).ok())
        })?;
    }
    let reader = thread::Builder::new().spawn(move || {
        for task in tasks {
            let (reply, answer) = bounded(1);
            if promise.send(answer).is_err() || offer.send((task, reply)).is_err() {
                break;
            }
        }
    })?;
    // A thread that panicked must not look like the end of the input.
    let answers = promised.into_iter().map(|answer| answer.recv().expect("a worker panicked"));
    let end = std::iter::once(reader).filter_map(|reader| {
        reader.join().expect("the reader panicked");
        None
    });
    Ok(answers.chain(end))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn answers_keep_their_order_when_early_tasks_are_slow() {
        let work = |task: u64| {
            thread::sleep(Duration::from_millis(20_u64.saturating_sub(10 * task)));
            task
        };
        assert!(in_order(0..1000, vec![work; 3]).unwrap().eq(0..1000));
    }

    #[test]
    fn an_answer_does_not_wait_for_the_next_task() {
        let (send, tasks) = unbounded();
        let mut answers = in_order(tasks.into_iter(), vec![|task: u32| task + 1; 2]).unwrap();
        for task in 0..3 {
            send.send(task).unwrap();
            assert_eq!(answers.next(), Some(task + 1));
        }
    }
}
