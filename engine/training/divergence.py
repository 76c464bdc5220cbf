"""What to say, and to offer, when training blows up."""

from engine.settings import Settings


def smaller_rate(settings: Settings) -> float:
    return max(1e-12, float(f"{settings.rate / 10:.3g}"))


def divergence_message(settings: Settings, epoch: int) -> str:
    cause = f"a learning rate of {settings.rate:g} is too large"
    if settings.scaling == "none":
        cause += " for columns that are not scaled"
    elif settings.combine == "sum":
        cause += " for a gradient summed over the batch"
    return f"Training diverged in epoch {epoch:,}: {cause}, so each step overshot further than the last."
