// Lets the runtime ask the game for its predicates, in the middle of a tick.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Stance;

public sealed unsafe partial class Group
{
    private const byte Unanswered = 2;

    private static readonly Native.BatchPredicate AskDelegate = Ask;
    private static readonly IntPtr AskPointer = Marshal.GetFunctionPointerForDelegate(AskDelegate);

    private readonly Dictionary<Id, Binding> bindings = [];
    private bool hasBindings;
    private bool isAskingPredicate;

    /// <summary>
    /// Has a function answer a predicate, or with null unbinds it, after which it is set like an input. The function is
    /// called during a tick, at most once for each instance and only while the answer can matter. It must only read. If
    /// it throws, the predicate keeps its last answer, and the tick throws when it is over.
    /// </summary>
    public void Bind(Id predicate, Func<Instance, bool>? answer)
    {
        if (!bindings.TryGetValue(predicate, out Binding? binding))
        {
            Check(Native.stance_bind_batch_predicate(Pointer, predicate.Value, IntPtr.Zero, IntPtr.Zero), "Cannot bind", predicate);
            bindings[predicate] = binding = new Binding(this, predicate);
        }
        IntPtr function = answer == null ? IntPtr.Zero : AskPointer;
        Check(Native.stance_bind_batch_predicate(Pointer, predicate.Value, function, (IntPtr)binding.Handle), "Cannot bind", predicate);
        binding.Answer = answer;
        KnownBools.ForgetAll();
        hasBindings = bindings.Values.Any(each => each.Answer != null);
    }

    internal void CheckNotAsking(string attempt) => Check(isAskingPredicate ? Status.Busy : Status.Ok, attempt);

    [MonoPInvokeCallback(typeof(Native.BatchPredicate))]
    private static void Ask(IntPtr* users, byte* answers, nuint count, IntPtr context)
    {
        var binding = (Binding)GCHandle.FromIntPtr(context).Target!;
        Group group = binding.Group;
        group.isAskingPredicate = true;
        new Span<byte>(answers, (int)count).Fill(Unanswered);
        for (int done = 0; done < (int)count; done++)
        {
            try
            {
                group.AskEach(binding.Answer!, users + done, answers + done, (int)count - done);
                break;
            }
            catch (Exception failure)
            {
                group.Keep(failure);
                while (answers[done] != Unanswered)
                {
                    done++;
                }
                Value last;
                Status status = Native.stance_get(group.InstanceOf(users[done]).Raw, binding.Predicate.Value, &last);
                answers[done] = status == Status.Ok && last.AsBool ? (byte)1 : (byte)0;
            }
        }
        group.isAskingPredicate = false;
    }

    // Outside the `try`, its variables can stay in registers.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void AskEach(Func<Instance, bool> answer, IntPtr* users, byte* answers, int count)
    {
        for (int i = 0; i < count; i++)
        {
            answers[i] = answer(InstanceOf(users[i])) ? (byte)1 : (byte)0;
        }
    }

    private Instance InstanceOf(IntPtr user) => new(this, (uint)user - 1, Companions[(uint)user - 1].Generation);

    // A predicate that one edit removes and a later one brings back has its function again.
    private void BindAgain()
    {
        foreach (Binding binding in bindings.Values.Where(each => each.Answer != null))
        {
            _ = Native.stance_bind_batch_predicate(Pointer, binding.Predicate.Value, AskPointer, (IntPtr)binding.Handle);
        }
    }

    private void ReleasePredicates()
    {
        foreach (Binding binding in bindings.Values)
        {
            binding.Handle.Free();
        }
    }

    private sealed class Binding
    {
        public Binding(Group group, Id predicate)
        {
            Group = group;
            Predicate = predicate;
            // A strong handle would keep a forgotten group from being collected.
            Handle = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
        }

        public Group Group { get; }

        public Id Predicate { get; }

        public GCHandle Handle { get; }

        public Func<Instance, bool>? Answer { get; set; }
    }
}
