"""Trains a small network to paint a picture, and shows its progress. Give a PNG's name to run with no display."""

import sys

import torch

import cugfx

STEPS = 2000


def main(screenshot: str | None) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    side = torch.linspace(-1, 1, 256, device=device)
    points = torch.stack(torch.meshgrid(side, side, indexing="xy"), dim=-1)
    radius = points.norm(dim=-1, keepdim=True)
    target = torch.cos(torch.tensor([9.0, 11.0, 13.0], device=device) * radius + 2 * points[..., :1])

    layers = [torch.nn.Linear(2, 128), torch.nn.SiLU(), torch.nn.Linear(128, 128), torch.nn.SiLU()]
    model = torch.nn.Sequential(*layers, torch.nn.Linear(128, 3)).to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

    with cugfx.Window("training", headless=screenshot is not None) as window:
        window.show(target, name="target", range=(-1, 1))
        for _ in range(STEPS):
            if not window.open:
                break
            painted = model(4 * points)
            error = (painted - target).square().mean(dim=-1)
            optimizer.zero_grad()
            error.mean().backward()
            optimizer.step()
            window.show(painted, name="model", range=(-1, 1))
            window.show(error.sqrt(), name="error", range=(0, 0.3), cmap="turbo")
        if screenshot is not None:
            window.save(screenshot)
        window.wait()


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
