from cotton.engine.experience import RETRIED, THINKING_TOKENS, PastCall, learn


def test_rates_are_learned_for_each_model_task_and_effort():
    calls = [PastCall("translate", "m", "low", tokens, 20, 0) for tokens in (0, 100, 200, None)]
    learned = learn([*calls, PastCall("translate", "m", "high", 9_000, 0, 20)])
    assert learned.thinking_of("translate", "m", "low") == 100
    assert learned.retries_of("m", 3) == 0.25
    assert learned.retries_of("m", 1) == 0
    for other in (("judge", "m", "low"), ("translate", "n", "low"), ("translate", "m", "high")):
        assert learned.thinking_of(*other) == THINKING_TOKENS
    assert learned.retries_of("n", 3) == RETRIED


def test_a_few_lines_teach_nothing():
    assert learn([PastCall("translate", "m", "low", 0, 2, 4)]).retries_of("m", 3) == RETRIED
