import io
import json
import os
import pickle
import subprocess

import pytest
import whilter
from conftest import PROGRAM
from whilter import Board, Comment, Game, InputWarning, Mark, Variation, read_games, write_games

GAMES = """
[Black "Zoë"] [White "Chinook"] 1. 11-15 23-19 2. 9-14 22-17 {a Fife?} 1-0
[Black "Chinook"] [White "Long"] 1. 9-14 23-19 2. 11-15 27-23 1/2-1/2
[Black "Long"] 1. 11-15 23-19 2. 9-14 22-17 0-1
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "games.pdn"
    path.write_text(GAMES, encoding="cp1252")
    return path


def test_games_come_from_paths_folders_and_file_objects(path):
    for source in (path, str(path), path.parent, io.StringIO(GAMES), io.BytesIO(path.read_bytes())):
        first, *others = read_games(source)
        assert (first.tags["Black"], first.result, first.number) == ("Zoë", "black", 1)
        assert len(others) == 2
    board = first.board()
    for move in first.moves:
        board.push(move)
    assert board == first.board(-1) == first.boards()[4] == Board("11-15 23-19 9-14 22-17")


def test_a_faulty_game_is_a_warning_and_a_faulty_file_an_error(tmp_path):
    with pytest.warns(InputWarning, match="game 1, line 1: 11-14 is illegal"):
        assert len(list(read_games(io.StringIO("1. 11-14 *" + GAMES)))) == 3
    with pytest.raises(FileNotFoundError, match="missing.pdn"):
        read_games(tmp_path / "missing.pdn")
    closed = io.StringIO(GAMES)
    closed.close()
    with pytest.raises(ValueError, match="closed file"):
        list(read_games(closed))


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({"reaching": "9-14"}, [2]),
        ({"reaching": Board("9-14").mirrored(), "either_colour": True}, [2]),
        ({"player": "long"}, [2, 3]),
        ({"player": ["long", "chinook"]}, [2]),
        ({"result": "white"}, [3]),
        ({"text": "fife"}, [1]),
        ({"ballot": 128, "unique": True}, [1, 2]),
        ({"numbers": range(2, 9)}, [2, 3]),
        ({"numbers": []}, []),
    ],
)
def test_filters(path, filters, numbers):
    assert [game.number for game in read_games(path, **filters)] == numbers


def test_tags_comments_and_variations_are_written_and_read_back():
    game = Game("11-15 23-19")
    game.tags["Event"] = 'The "Open"'
    game.result = "draw"
    game.add_comment(0, "first")
    game.add_variation(2, [Comment("or"), "22-18", Mark("!"), "15x22"])
    assert str(game) == (
        '[Event "The \\"Open\\""]\n[Result "1/2-1/2"]\n'
        "{first} 1. 11-15 23-19 ({or} 1... 22-18! 2. 15x22) *\n"
    )
    assert Game(str(game)) == game == pickle.loads(pickle.dumps(game))
    game.line = game.line
    assert game.line[0] == Comment("first") and game.line[-1].line[2] == Mark("!")
    game.line = ["9-14", Variation(["9-13"])]
    assert str(game).endswith("1. 9-14 (1. 9-13) *\n")
    with pytest.raises(whilter.MoveError, match="9-13 is illegal"):
        game.line = ["9-14", "9-13"]
    with pytest.raises(IndexError, match="no ply 5"):
        game.add_comment(5, "late")


def test_a_file_is_replaced_only_on_request_and_only_whole(path):
    def broken():
        yield Game()
        raise RuntimeError

    before = list(read_games(path))
    with pytest.raises(FileExistsError):
        write_games(path, [])
    with pytest.raises(FileNotFoundError, match="games.pdn: there is no such folder"):
        write_games(path.parent / "typo/games.pdn", [])
    with pytest.raises(IsADirectoryError):
        write_games(path.parent, [], overwrite=True)
    with pytest.raises(RuntimeError):
        write_games(path, broken(), overwrite=True)
    assert write_games(path, before, overwrite=True) == 3
    assert list(read_games(path)) == before and list(path.parent.iterdir()) == [path]
    for file in (io.StringIO(), io.BytesIO()):
        write_games(file, before)
        file.seek(0)
        assert list(read_games(file)) == before


@pytest.mark.filterwarnings("ignore::whilter.InputWarning")
def test_no_file_is_replaced_by_the_part_of_it_that_could_be_read(path):
    def lazily():
        yield from read_games(path)

    def from_a_file_object():
        with path.open("rb") as file:
            return list(read_games(file))

    with pytest.raises(FileExistsError, match="is being read"):
        write_games(path, read_games(path), overwrite=True)
    (path.parent / "other.pdn").write_text(GAMES, encoding="utf-8")
    ways = [lazily, from_a_file_object, lambda: list(read_games(path.parent))]
    for second, games in enumerate(ways):
        path.write_text("1. 11-14 *" + GAMES, encoding="utf-8")
        os.utime(path, (second, second))
        with pytest.raises(FileExistsError, match="could not be read"):
            write_games(path, games(), overwrite=True)
        assert path.read_text(encoding="utf-8") == "1. 11-14 *" + GAMES
    assert write_games(path.parent / "other.pdn", [Game()], overwrite=True) == 1
    path.write_text(GAMES, encoding="utf-8")
    reader = read_games(path)
    assert write_games(path, list(reader), overwrite=True) == 3


def test_a_collection_is_explored(path):
    games = whilter.Collection(read_games(path))
    played = [(str(move), *counts) for move, *counts in games.explore("11-15 23-19 9-14")]
    assert played == [("22-17", 2, 1, 0, 1), ("27-23", 1, 0, 1, 0)]
    assert games.reaching("9-14") == [games[1]] and games[-1].number == len(games)
    assert list(games) == list(read_games(path))


def test_positions_come_from_a_spreadsheet():
    file = io.StringIO('id,fen\n7,"W:WK19,K23:B12,K28"\n')
    assert list(whilter.read_positions(file)) == [(Board("First Position"), "7")]


def games_between(black, white, results):
    return "".join(f'[Black "{black}"] [White "{white}"] {result}\n' for result in results.split())


def test_ratings_are_the_rows_of_match_rate(tmp_path):
    path = tmp_path / "rated.pdn"
    path.write_text(
        games_between("Ann", "Bob", "1-0 1-0 1/2-1/2 0-1 *")
        + games_between("Bob", "Ann", "0-1 1/2-1/2 1-0")
        + games_between("Bob", "Cy", "1-0 1-0")
    )
    with pytest.warns(InputWarning, match="no result: 1"):
        ratings = whilter.rate(read_games(path), anchor=("Bob", 1500))
    ann, bob, cy = ratings
    assert (ann.name, ann.games, bob.elo, cy.elo, cy.unrated) == ("Ann", 7, 1500, None, "lost_all")
    assert ann.elo > bob.elo
    command = [PROGRAM, "match", "rate", path, "--anchor", "Bob=1500", "--json"]
    rows = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert [rating._asdict() for rating in ratings] == list(map(json.loads, rows))
    with pytest.raises(ValueError, match="'Di' has played none"):
        whilter.rate(read_games(path, player="Cy"), anchor=("Di", 0))
    with pytest.raises(TypeError, match="read_games"):
        whilter.rate(str(path))
    assert whilter.rate([]) == []


def test_puzzles_are_those_of_the_command(engine, tmp_path):
    missed = '[FEN "W:WK22,K27:B13,K14,K15"] 1... 27-24 14-18 *\n'
    path = tmp_path / "games.pdn"
    path.write_text("1. 11-15 *\n" + missed * 2)
    (puzzle,) = engine.puzzles(read_games(path), nodes=2000)
    assert (puzzle.goal, puzzle.solution[0], puzzle.game, puzzle.ply) == ("draw", "27-23", 2, 0)
    assert list(engine.puzzles([Game(), missed], nodes=2000)) == [puzzle]
    command = [PROGRAM, "puzzles", path, "--nodes=2000", "--hash=8"]
    pdn, line = (
        subprocess.run(command + more, capture_output=True, text=True, check=True).stdout
        for more in ([], ["--json"])
    )
    assert Game(pdn) == Game(puzzle.pdn)
    assert [json.loads(line)[key] for key in puzzle._fields[:-1]] == list(puzzle[:-1])
