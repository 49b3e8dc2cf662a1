"""The games in which the learner gathers experience, and who else sits at them."""

import numpy as np
from numpy.typing import NDArray

from jpenv import Game, OptionError
from jpenv.compiled.engine import NO_ACTION
from jpenv.core.seating import OWNER, Player, Table
from jpenv.core.seeds import Stream, derived, keys

from ..learned.inference import judge
from ..learned.network import Network
from ..learned.players import NetworkPlayer
from .config import TrainConfig
from .experience import GAME_OVER, Experience, Indices

POOL_SIZE = 4
_NONE = -1


class Arena:
    """One table for each variant of the game. `first_update` gives a resumed run deals of its own."""

    def __init__(self, config: TrainConfig, threads: int, first_update: int = 0) -> None:
        games = config.games()
        self.config = config
        self.rooms = []
        for game, key in zip(
            games, derived(keys(config.seed, Stream.DEALS, len(games)), first_update), strict=True
        ):
            self.rooms.append(_Room(config, game, -(-config.envs // len(games)), int(key), threads))

    def collect(
        self, network: Network, pool: list[Network], decisions: int, taught: bool = False
    ) -> Experience:
        envs = sum(room.table.batch.num_envs for room in self.rooms)
        experience = Experience(network.shape, decisions + envs, self.config.sampled_actions, taught)
        for room in self.rooms:
            room.begin(pool or [network])
        while experience.size < decisions:
            for room in self.rooms:
                room.step(network, experience)
        return experience

    @property
    def games_played(self) -> int:
        return sum(room.games_played for room in self.rooms)


class _Room:
    def __init__(self, config: TrainConfig, game: Game, envs: int, key: int, threads: int) -> None:
        self.config = config
        self.game = game
        self.threads = threads
        self.games_played = 0
        self.rng = np.random.default_rng(key)
        self.past = [NetworkPlayer(game, None, sample=True) for _ in range(POOL_SIZE)]  # type: ignore[arg-type]
        teachers = [] if config.teacher is None else [Player(config.teacher, game)]
        if any(teacher.needs_beginning for teacher in teachers):
            raise OptionError(f"teacher: {config.teacher} must be stateless, and have no reset")
        self.table = Table(
            game, envs, [*(Player(each, game) for each in (*self.past, *config.opponents)), *teachers]
        )
        # The learner's latest decision in each game, within this rollout.
        self.latest = np.full(envs, _NONE, np.int64)
        self._deal(np.arange(envs))

    def begin(self, pool: list[Network]) -> None:
        self.latest[:] = _NONE
        for slot, player in enumerate(self.past):
            player.network = pool[slot % len(pool)]

    def step(self, network: Network, experience: Experience) -> None:
        """One decision in every game, whoever's it is. Forced moves teach nothing, and are just played."""
        batch = self.table.batch
        movers = self.table.movers()
        mask = batch.action_mask()
        forced = mask.sum(axis=1, dtype=np.int16) == 1
        actions = self.table.ask(np.where(forced, OWNER, movers))
        actions[forced] = mask[forced].argmax(axis=1)
        rows = np.flatnonzero((movers == OWNER) & ~forced)
        played = self._ask_teacher(rows) if experience.taught else NO_ACTION
        draws = experience.rows.shape[1]
        found = judge(network, self.game, batch.states[rows], self._keys(rows), draws, self.threads, played)
        actions[rows] = found.drawn[:, 0]
        decisions = experience.add(found, batch.seat[rows], self.game.players)
        earlier = self.latest[rows]
        experience.following[earlier[earlier != _NONE]] = decisions[earlier != _NONE]
        self.latest[rows] = decisions

        step = batch.advance(actions)
        rewards = self.config.dense_weight * step.reward
        ended = step.final.indices
        waiting = self.latest != _NONE
        if len(ended):
            rewards[ended] += self.config.outcome_weight * step.final.outcomes
        experience.credit(self.latest[waiting], rewards[waiting])
        if len(ended):
            experience.following[self.latest[step.terminated & waiting]] = GAME_OVER
            self.games_played += len(ended)
            self._deal(ended)

    def _ask_teacher(self, rows: Indices) -> Indices:
        teacher = self.table.players[-1]
        return teacher.decide(rows, self.table.batch.views(rows, self._keys(rows), teacher.observation))

    def _keys(self, rows: Indices) -> NDArray[np.int64]:
        """Never negative, and so never an evaluation deal."""
        return self.rng.integers(2**63, size=len(rows))

    def _deal(self, rows: Indices) -> None:
        config = self.config
        rng = self.rng
        size = len(rows)
        others = np.where(rng.random(size) < config.past_versions, rng.integers(POOL_SIZE, size=size), OWNER)
        named = POOL_SIZE + rng.integers(max(len(config.opponents), 1), size=size)
        seating = np.repeat(
            np.where(rng.random(size) < config.self_play, others, named)[:, None], self.game.players, 1
        )
        seating[np.arange(size), rng.integers(self.game.players, size=size)] = OWNER
        self.table.batch.deal(self._keys(rows), rows)
        self.table.seat(rows, seating, self._keys(rows))
        self.latest[rows] = _NONE
