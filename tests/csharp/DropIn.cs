using System.Linq;

public class DropIn : Suite
{
    public void TestARenamedGameGetsTheSameAnswers() => Compare(false, false, "cells (");

    public void TestOneOverrideGetsTheSameCalls() => Compare(true, false, "cost");

    public void TestAnInheritedOverrideGetsTheSameCalls() => Compare(true, true, "estimate");

    private static void Compare(bool hasCosts, bool hasEstimates, string proof)
    {
        int proven = 0;
        for (int seed = 0; seed < 30; seed++)
        {
            var expected = AStarGrid2DGame.Play(seed, hasCosts, hasEstimates);
            var found = FastAStarGrid2DGame.Play(seed, hasCosts, hasEstimates);
            foreach (var (ours, engines) in found.Zip(expected))
                Equal(ours, engines, $"a line with the seed {seed}");
            Equal(found.Count, expected.Count);
            proven += found.Any(line => line.StartsWith(proof)) ? 1 : 0;
        }
        Check(proven > 20);
    }
}
