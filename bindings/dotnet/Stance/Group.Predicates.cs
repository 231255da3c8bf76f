// Lets the runtime ask the game for its predicates, in the middle of a tick.
using System.Runtime.InteropServices;

namespace Stance;

public sealed unsafe partial class Group
{
    private static readonly Native.Predicate AskDelegate = Ask;
    private static readonly IntPtr AskPointer = Marshal.GetFunctionPointerForDelegate(AskDelegate);

    private readonly Dictionary<Id, Binding> bindings = [];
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
            Check(Native.stance_bind_predicate_id(Pointer, predicate.Value, IntPtr.Zero, IntPtr.Zero), "Cannot bind", predicate);
            bindings[predicate] = binding = new Binding(this, predicate);
        }
        IntPtr function = answer == null ? IntPtr.Zero : AskPointer;
        Check(Native.stance_bind_predicate_id(Pointer, predicate.Value, function, (IntPtr)binding.Handle), "Cannot bind", predicate);
        binding.Answer = answer;
    }

    internal void CheckNotAsking(string attempt) => Check(isAskingPredicate ? Status.Busy : Status.Ok, attempt);

    [MonoPInvokeCallback(typeof(Native.Predicate))]
    private static byte Ask(IntPtr user, IntPtr context)
    {
        var binding = (Binding)GCHandle.FromIntPtr(context).Target!;
        Group group = binding.Group;
        uint slot = (uint)user - 1;
        var instance = new Instance(group, slot, group.Companions[slot].Generation);
        group.isAskingPredicate = true;
        try
        {
            return binding.Answer!(instance) ? (byte)1 : (byte)0;
        }
        catch (Exception failure)
        {
            group.Keep(failure);
            Value last;
            return Native.stance_get(instance.Raw, binding.Predicate.Value, &last) == Status.Ok && last.AsBool ? (byte)1 : (byte)0;
        }
        finally
        {
            group.isAskingPredicate = false;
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
