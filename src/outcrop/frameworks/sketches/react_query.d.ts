export interface UseQueryResult<Data> extends More { data: Data }
export interface UseMutationResult<Data, Failure, Input> extends More {
  data: Data;
  mutate(input: Input, options?: { onSuccess: (data: Data, input: Input) => unknown });
  mutateAsync(input: Input): Promise<Data>;
}

// Where a call has no type arguments, the plug-in takes them from its options.
export function useQuery<Data>(
  options: { queryFn: () => Data | Promise<Data>; select: (fetched: Data) => unknown },
): UseQueryResult<Data>;
export function useMutation<Data, Failure, Input>(
  options: { mutationFn: (input: Input) => Promise<Data>; onSuccess: (data: Data, input: Input) => unknown },
): UseMutationResult<Data, Failure, Input>;

export { useQuery as useSuspenseQuery };
