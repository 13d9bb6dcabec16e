"""A CUDA graph that PyTorch captures keeps anystream's waits as edges between its branches."""

import anystream
import torch


def main() -> None:
    x = torch.zeros(4, device="cuda")
    side = anystream.Stream("cuda")

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        capturing = anystream.current_stream("cuda")  # PyTorch's
        side.wait_stream(capturing)
        with side:
            squares = x * x
        doubles = x + x
        capturing.wait_stream(side)
        total = squares + doubles

    for value in range(1, 4):
        x.fill_(value)
        graph.replay()
        print(f"{value} gives {total[0].item():g}")


if __name__ == "__main__":
    main()
